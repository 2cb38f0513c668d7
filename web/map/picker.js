// Asks which of several objects under the pointer was meant.

import { objectText } from '../game/describe.js';
import { objectLabel } from '../game/objects.js';
import { h } from '../lib/dom.js';
import { button } from '../lib/widgets.js';

/** @import { Session } from '../game/session.js' */
/** @import { GameObject, Point } from '../wire.js' */

const MOST_LISTED = 100;

export class Picker {
  /** @type {{pixel: Point, ids: string[], choose: (object: GameObject) => void} | null} */
  #open = null;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  /**
   * @param {Point} pixel
   * @param {GameObject[]} objects
   * @param {(object: GameObject) => void} choose Called at once if there is no choice.
   */
  ask(pixel, objects, choose) {
    if (objects.length === 1 && objects[0]) return choose(objects[0]);
    this.#open = { pixel, ids: objects.slice(0, MOST_LISTED).map(({ id }) => id), choose };
    this.session.screen.focus('.picker button');
  }

  /** @returns {boolean} Whether it was open. */
  close() {
    if (!this.#open) return false;
    this.#open = null;
    this.session.screen.focus('canvas');
    return true;
  }

  view() {
    if (!this.#open) return null;
    const { pixel, ids, choose } = this.#open;
    const objects = ids.flatMap((id) => this.session.view.objects.get(id) ?? []);
    const item = (/** @type {GameObject} */ object) =>
      button(objectLabel(object, objectText(this.session, object)), () => this.close() && choose(object), {
        key: object.id,
        class: 'object',
      });
    const place = { '--x': `${pixel.x}px`, '--y': `${pixel.y}px`, '--rows': Math.min(objects.length, 5) };
    return h('div', { class: 'picker', role: 'group', 'aria-label': 'Which one?', ...place }, objects.map(item));
  }
}
