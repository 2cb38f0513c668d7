// Follows a game's event stream for as long as the page is open.
//
// It reads the stream with fetch. An EventSource would put the token in the URL, hide why it was refused, and stop for
// good at the first 503 of a restart.

import { Problem, backoffMs, sleep, unreachable } from './client.js';

/** @import { Client } from './client.js' */
/** @import { Sync } from '../wire.js' */

/**
 * @typedef {object} Follower
 * @property {() => string | null} cursor
 * @property {(reply: Sync) => boolean} apply False asks for a new connection, from `cursor()`.
 * @property {(connected: boolean) => void} connected
 */

/** The server sends a comment every 15 s, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;
const HIDDEN_POLL_MS = 10_000;

/**
 * Ends when `signal` aborts, and throws when the server refuses for good.
 * @param {Client} client
 * @param {Follower} follower
 * @param {AbortSignal} signal
 */
export async function follow(client, follower, signal) {
  let failures = 0;
  while (!signal.aborted) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    signal.addEventListener('abort', hangUp, { signal: connection.signal });
    document.addEventListener('visibilitychange', hangUp, { signal: connection.signal });
    try {
      const cursor = follower.cursor();
      const query = cursor ? `?cursor=${encodeURIComponent(cursor)}` : '';
      // A browser has six connections to a server for all its tabs, so those out of sight don't hold one.
      const replies = document.hidden
        ? poll(client, query, connection.signal)
        : stream(client, query, connection.signal);
      for await (const reply of replies) {
        follower.connected(true);
        if (!reply) continue;
        if (!follower.apply(reply)) break;
        failures = 0;
      }
      await sleep(Math.min(250 * 2 ** failures++, 10_000), connection.signal);
    } catch (error) {
      if (connection.signal.aborted) continue;
      if (!(error instanceof Problem && (error.passing || error.details.status === 500))) throw error;
      follower.connected(false);
      await sleep(backoffMs(++failures, error), connection.signal);
    } finally {
      hangUp();
    }
  }
}

/**
 * @param {Client} client
 * @param {string} query
 * @param {AbortSignal} signal
 */
async function* poll(client, query, signal) {
  /** @type {Sync} */
  const reply = await client.read(`/sync${query}`);
  yield reply;
  if (!reply.more) await sleep(HIDDEN_POLL_MS, signal);
}

/**
 * Yields null once connected, then each reply.
 * @param {Client} client
 * @param {string} query
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Sync | null>}
 */
async function* stream(client, query, signal) {
  const response = await client.open(`/stream${query}`, { signal });
  const reader = (response.body ?? unreachable()).pipeThrough(new TextDecoderStream()).getReader();
  yield null;
  let unfinished = '';
  for (;;) {
    const watchdog = setTimeout(() => reader.cancel().catch(() => {}), SILENCE_MS);
    const { done, value } = await reader
      .read()
      .catch(unreachable)
      .finally(() => clearTimeout(watchdog));
    if (done) return;
    const messages = (unfinished + value.replaceAll('\r', '')).split('\n\n');
    unfinished = messages.pop() ?? '';
    for (const lines of messages.map((message) => message.split('\n'))) {
      const values = (/** @type {string} */ name) =>
        lines.filter((line) => line.startsWith(name)).map((line) => line.slice(name.length).trim());
      if (values('event:').includes('sync')) yield JSON.parse(values('data:').join('\n'));
    }
  }
}
