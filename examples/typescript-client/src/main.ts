// A Minisec player that colonises with its frigates and sends battleships at the enemy.

import { parseArgs } from 'node:util';
import { type Api, connect, Refused, retry, type Schemas } from './api.js';
import { Mirror } from './mirror.js';

type Position = { x: number; y: number; z: number };
type State = { position: Position; ships?: Record<string, number> };

const state = (object: Schemas['GameObject']) => object.state as State;
const distance = (a: Position, b: Position) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/** The planet that each frigate was last sent to. */
const claims = new Map<string, string>();

/** What an idle object does next. This is the part to replace. */
function ordersFor(object: Schemas['GameObject'], mirror: Mirror): Schemas['NewOrder'][] {
  if (object.kind === 'planet') return [{ type: 'build_fleet', params: { ships: { battleship: 1 } } }];
  const { position, ships } = state(object);
  const colonises = Boolean(ships?.frigate);
  claims.delete(object.id);
  const claimed = new Set(claims.values());
  const [target] = [...mirror.objects.values()]
    .filter(({ kind, owner }) => kind === 'planet' && owner !== object.owner)
    .filter(({ id, owner }) => (colonises ? owner === null && !claimed.has(id) : owner !== null))
    .sort((a, b) => distance(position, state(a).position) - distance(position, state(b).position));
  if (!target) return [];
  const move = { type: 'move', params: { to: state(target).position } };
  if (!colonises) return [move];
  claims.set(object.id, target.id);
  return [move, { type: 'colonise' }];
}

async function playTurn(api: Api, mirror: Mirror, game: Schemas['Game']): Promise<void> {
  const edits: Schemas['Edit'][] = [];
  for (const queue of mirror.queues.values()) {
    const object = mirror.objects.get(queue.object);
    const orders = object && queue.entries.length === 0 ? ordersFor(object, mirror) : [];
    if (orders.length > 0) edits.push({ op: 'set', object: queue.object, orders: orders.map((order) => ({ order })) });
  }
  const params = { path: { game: game.id }, header: { 'Idempotency-Key': crypto.randomUUID() } };
  const body = { edits, tick: game.tick, atomic: false, ready: true };
  try {
    const { results } = await retry((signal) => api.POST('/v1/games/{game}/edits', { params, body, signal }));
    for (const { code } of results.filter(({ ok }) => !ok)) console.error(`edit refused: ${code}`);
    console.log(`turn ${game.tick}: ${edits.length} edits`);
  } catch (error) {
    // If the deadline came first, the stream brings the next turn.
    if (!(error instanceof Refused && ['tick_closed', 'game_not_running'].includes(error.code))) throw error;
  }
}

async function main(): Promise<void> {
  const options = { server: { type: 'string', default: 'http://127.0.0.1:6923' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [id, token] = [positionals[0], process.env.ORDERTICK_TOKEN];
  if (!id || !token) throw new Error('usage: ORDERTICK_TOKEN=TOKEN node dist/main.js GAME [--server URL]');

  const [api, mirror] = [connect(values.server, token), new Mirror()];
  let played = 0;
  for await (const { game, events } of mirror.follow(api, id)) {
    for (const { kind, text } of events) if (text) console.log(`  ${kind}: ${text}`);
    const me = game.players.find(({ player }) => player === game.you.player);
    if (game.result) {
      console.log(`game over: winners [${game.result.winners.join(', ')}]`);
    } else if (game.status === 'running' && me?.active && game.tick > played) {
      played = game.tick;
      await playTurn(api, mirror, game);
    }
  }
}

main().catch((error: unknown) => {
  console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
