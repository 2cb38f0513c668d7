// The order types that the selected object takes now, as the server sees it.

/** @import { Session } from '../game/session.js' */
/** @import { GameObject } from '../wire.js' */

/** A real-time object may change at every tick. */
const LEAST_GAP_MS = 500;

export class Allowed {
  /** @type {{object: string, types: string[]} | null} */
  #answer = null;
  #question = '';
  #waiting = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  /**
   * Until the server has answered, everything is; it checks each order anyway.
   * @param {GameObject} object
   * @param {string} type
   */
  has(object, type) {
    const { game, view } = this.session;
    const question = JSON.stringify([
      object.id,
      object.tag,
      view.queues.get(object.id)?.revision,
      game.phase,
      game.tick,
    ]);
    if (question !== this.#question && !this.#waiting) this.#ask(object.id, question);
    return this.#answer?.object !== object.id || this.#answer.types.includes(type);
  }

  /**
   * @param {string} object
   * @param {string} question
   */
  async #ask(object, question) {
    const { client, screen } = this.session;
    [this.#question, this.#waiting] = [question, true];
    /** @type {{order_types: string[]} | null} */
    const reply = await client.read(`/objects/${object}/allowed`, { order_ids: [] }).catch(() => null);
    this.#answer = reply && { object, types: reply.order_types };
    screen.redraw();
    setTimeout(() => {
      this.#waiting = false;
      screen.redraw();
    }, LEAST_GAP_MS);
  }
}
