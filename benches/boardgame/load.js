// Usage: node load.js QUEUES MATCHES. Prints the microseconds of CPU that boardgame.io's server spends on a move.
const assert = require('node:assert');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const { io } = require('socket.io-client');

const WARM_UP_MS = 1500;
const MEASURED_MS = 3000;
const [queues, matches] = process.argv.slice(2).map(Number);

/** @typedef {{_stateID: number, G: {queues: number[][]}}} State */
/** @typedef {{socket: import("socket.io-client").Socket, id: string, state: State}} Match */

/** @type {(socket: Match["socket"], event: string) => Promise<any>} */
const next = (socket, event) => new Promise((resolve) => socket.once(event, (_match, data) => resolve(data)));

/** @type {(port: number, id: string) => Promise<Match>} */
async function join(port, id) {
  const socket = io(`http://127.0.0.1:${port}/queues`, { transports: ['websocket'], forceNew: true });
  socket.emit('sync', id, '0', undefined, 1);
  return { socket, id, state: (await next(socket, 'sync')).state };
}

/** Moves in one match until `end`, each after the last is answered. @type {(match: Match, end: number) => Promise<void>} */
async function play(match, end) {
  while (Date.now() < end) {
    const made = match.state._stateID;
    const action = { type: 'MAKE_MOVE', payload: { type: 'append', args: [made % queues, 7], playerID: '0' } };
    match.socket.emit('update', action, made, match.id, '0');
    match.state = await next(match.socket, 'update');
  }
}

async function main() {
  const server = fork(require.resolve('./server.js'), [String(queues)], { env: { NODE_ENV: 'production' } });
  const [{ port }] = await once(server, 'message');
  const all = await Promise.all(Array.from({ length: matches }, (_, index) => join(port, `match-${index}`)));
  /** @type {(milliseconds: number) => Promise<{moves: number, cpu: number}>} */
  const run = async (milliseconds) => {
    await Promise.all(all.map((match) => play(match, Date.now() + milliseconds)));
    server.send('cpu');
    const [{ cpuMicroseconds }] = await once(server, 'message');
    const moves = all.reduce((sum, { state }) => sum + state._stateID, 0);
    assert.equal(all.flatMap(({ state }) => state.G.queues.flat()).length, moves, 'every move landed');
    return { moves, cpu: cpuMicroseconds };
  };
  const before = await run(WARM_UP_MS);
  const after = await run(MEASURED_MS);
  console.log((after.cpu - before.cpu) / (after.moves - before.moves));
  process.exit();
}

setTimeout(() => assert.fail('boardgame.io did not answer in time'), 120_000);
void main();
