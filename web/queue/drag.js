// Dragging an entry to another place. Pointer events serve a finger as well as a mouse, which HTML's drag events don't.

/** @import { Screen } from '../lib/screen.js' */

export class Drag {
  /** @type {{entry: string, before: string | null} | null} */
  #state = null;

  /** @param {Screen} screen */
  constructor(screen) {
    this.screen = screen;
  }

  /**
   * The class that shows an entry's part in the drag.
   * @param {string} entry
   * @param {boolean} isLast
   */
  mark(entry, isLast) {
    if (!this.#state) return '';
    if (this.#state.entry === entry) return 'dragged';
    if (this.#state.before === entry) return 'drop-before';
    return this.#state.before === null && isLast ? 'drop-after' : '';
  }

  /**
   * @param {PointerEvent} event
   * @param {string} entry
   * @param {(before: string | null) => void} drop Called with the entry to stand before; null is the end.
   */
  start(event, entry, drop) {
    const row = /** @type {HTMLElement} */ (event.currentTarget).closest('li');
    const list = row?.parentElement;
    if (!list || event.button !== 0) return;
    const home = row.nextElementSibling?.getAttribute('data-entry') ?? null;
    const state = (this.#state = { entry, before: home });
    const listening = new AbortController();
    const move = (/** @type {PointerEvent} */ { clientY }) => {
      const below = [...list.children].find((other) => {
        const { top, height } = other.getBoundingClientRect();
        return other !== row && clientY < top + height / 2;
      });
      state.before = below?.getAttribute('data-entry') ?? null;
      (below ?? list.lastElementChild)?.scrollIntoView({ block: 'nearest' });
      this.screen.redraw();
    };
    const end = (/** @type {PointerEvent} */ { type }) => {
      listening.abort();
      this.#state = null;
      if (type === 'pointerup' && state.before !== home) drop(state.before);
      this.screen.redraw();
    };
    addEventListener('pointermove', move, { signal: listening.signal });
    addEventListener('pointerup', end, { signal: listening.signal });
    addEventListener('pointercancel', end, { signal: listening.signal });
    this.screen.redraw();
  }
}
