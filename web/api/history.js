// The latest events of a game. History pages only forwards and may be very long, so its end is found by halving.

import { Problem } from './client.js';

/** @import { Client } from './client.js' */
/** @import { GameEvent } from '../wire.js' */

const PAGE = 250;

/** @param {Client} client */
export async function latestEvents(client) {
  /** @type {(after: number | "", limit: number) => Promise<GameEvent[] | null>} Null if it is no longer kept. */
  const page = async (after, limit) => {
    try {
      return /** @type {{events: GameEvent[]}} */ (await client.read(`/events?after=${after}&limit=${limit}`)).events;
    } catch (error) {
      if (error instanceof Problem && error.details.code === 'history_gone') return null;
      throw error;
    }
  };
  const continuesAfter = async (/** @type {number} */ seq) => (await page(seq, 1))?.length !== 0;
  let last = 0;
  let step = PAGE;
  for (; await continuesAfter(last + step); step *= 2) last += step;
  for (step /= 2; step >= PAGE; step /= 2) if (await continuesAfter(last + step)) last += step;
  // If so little is kept, an empty `after` gives all of it.
  return (await page(Math.max(0, last - PAGE), 3 * PAGE)) ?? (await page('', 3 * PAGE)) ?? [];
}
