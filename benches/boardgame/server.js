// A boardgame.io server, in memory, whose one move appends an order to one of N queues.
const { Server } = require('boardgame.io/server');

const count = Number(process.argv[2]);
const game = {
  name: 'queues',
  disableUndo: true,
  setup: () => ({ queues: Array.from({ length: count }, () => []) }),
  moves: {
    /** @type {(context: {G: {queues: number[][]}}, queue: number, order: number) => void} */
    append: ({ G }, queue, order) => {
      G.queues[queue].push(order);
    },
  },
};

const { app } = Server({ games: [game], origins: [] });
// `run` would listen on every interface.
const listener = app.server.listen(0, '127.0.0.1', () => process.send?.({ port: listener.address().port }));

process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send?.({ cpuMicroseconds: user + system });
});
process.on('disconnect', () => process.exit());
