// A copy of one token's view, kept by the event stream and checked by the digest. It suits any ruleset.

import { EventSourceParserStream } from 'eventsource-parser/stream';
import { type Api, retry, type Schemas, sleep } from './api.js';

/** The server sends a comment every 15 s, so a stream this quiet is dead. */
const SILENCE_MS = 45_000;

export class Mirror {
  readonly objects = new Map<string, Schemas['GameObject']>();
  readonly queues = new Map<string, Schemas['Queue']>();
  readonly orders = new Map<number, Schemas['Order']>();
  private cursor: string | undefined;

  /** Yields each reply after which the mirror is whole and right, until the game ends. */
  async *follow(api: Api, game: string): AsyncGenerator<Schemas['Sync']> {
    let events: Schemas['Event'][] = [];
    for (;;) {
      for await (const sync of stream(api, game, this.cursor)) {
        this.apply(sync);
        events = events.concat(sync.events);
        if (sync.more) continue;
        if (this.digest() !== sync.digest) {
          console.error('the digest differs: starting again from a full view');
          this.cursor = undefined;
          break;
        }
        yield { ...sync, events: events.splice(0) };
        if (sync.game.status === 'finished') return;
      }
      await sleep(200);
    }
  }

  // One stream at a time delivers in order. A client that also polls must drop replies with an older `seq`.
  private apply(sync: Schemas['Sync']): void {
    if (sync.full) {
      this.objects.clear();
      this.queues.clear();
    }
    for (const object of sync.objects) this.objects.set(object.id, object);
    for (const queue of sync.queues) this.queues.set(queue.object, queue);
    for (const order of sync.orders) this.orders.set(order.order_id, order);
    for (const id of sync.removed_objects) this.objects.delete(id);
    for (const id of sync.removed_queues) this.queues.delete(id);
    this.cursor = sync.cursor;
  }

  private digest(): number {
    return [...this.objects.values(), ...this.queues.values()].reduce((sum, { tag }) => (sum + tag) >>> 0, 0);
  }
}

/** The replies on one connection, until it ends or breaks. */
async function* stream(api: Api, game: string, cursor?: string): AsyncGenerator<Schemas['Sync']> {
  const params = { path: { game }, query: { cursor } };
  const body = await retry((signal) => api.GET('/v1/games/{game}/stream', { params, signal, parseAs: 'stream' }));
  const hangUp = new AbortController();
  let timer = setTimeout(() => hangUp.abort(), SILENCE_MS);
  const watchdog = new TransformStream<string, string>({
    transform(text, output) {
      clearTimeout(timer);
      timer = setTimeout(() => hangUp.abort(), SILENCE_MS);
      output.enqueue(text);
    },
  });
  const events = body
    .pipeThrough(new TextDecoderStream(), { signal: hangUp.signal })
    .pipeThrough(watchdog)
    .pipeThrough(new EventSourceParserStream());
  try {
    for await (const { event, data } of events) {
      if (event === 'sync') yield JSON.parse(data) as Schemas['Sync'];
    }
  } catch (error) {
    console.error(`the stream broke: ${String(error)}`);
  } finally {
    clearTimeout(timer);
    hangUp.abort();
  }
}
