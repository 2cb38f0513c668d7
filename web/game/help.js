// How to play.

import { h } from '../lib/dom.js';
import { title } from '../lib/format.js';
import { table } from '../lib/widgets.js';

/** @import { Session } from './session.js' */

const MAP_KEYS = [
  ['Shift-click', 'Queue a move to that place, or a chase of that fleet.'],
  ['Right-click', 'The same, in place of the whole queue.'],
  ['Drag, wheel, pinch', 'Pan and zoom. With the map focused: arrows, + and −.'],
];
const KEYS = [
  ['↑ ↓ Delete', 'On an order’s handle: move or remove it. The handle also drags.'],
  ['N', 'Select the next idle object.'],
  ['Ctrl+Enter', 'End the turn.'],
  ['Esc', 'Close the form.'],
];
const DESIGNS = [
  ['Scout', 1, 2, 0, 5],
  ['Frigate', 2, 4, 2, 2],
  ['Battleship', 4, 6, 3, 3],
];

/**
 * @param {Session} session
 * @param {boolean} hasMap
 */
export function helpPanel(session, hasMap) {
  const list = (/** @type {string[][]} */ items) =>
    h(
      'dl',
      { class: 'help' },
      items.map(([term, text]) => [h('dt', {}, term), h('dd', {}, text)]),
    );
  return [
    session.game.ruleset === 'minisec' && minisec(),
    h('h2', {}, 'Controls'),
    list(hasMap ? [...MAP_KEYS, ...KEYS] : KEYS),
    h('h2', {}, 'Orders'),
    list(session.orderTypes.map(({ name, description }) => [title(name), description])),
  ];
}

function minisec() {
  const steps = [
    'Move each frigate to an unclaimed planet, and queue Colonise behind the move.',
    'Have your planets build fleets. A planet makes one ship part a turn.',
    'Fleets fight whatever enemy they meet at a place. Planets shoot back, homes hardest.',
  ];
  return [
    h('h2', {}, 'Minisec'),
    h('p', {}, 'Be the last with a planet or a fleet, or hold the most planets when the turns run out.'),
    h(
      'ol',
      { class: 'steps' },
      steps.map((step) => h('li', {}, step)),
    ),
    table(
      'Ship designs',
      ['Ship', 'Parts', 'Hull', 'Hit', 'Speed'],
      DESIGNS.map((cells, key) => ({ key, cells })),
    ),
  ];
}
