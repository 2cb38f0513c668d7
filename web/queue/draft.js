// An order that is being written, and the place in the queue that it is meant for.

import { isTarget, orderText } from '../game/describe.js';
import { h } from '../lib/dom.js';
import { title } from '../lib/format.js';
import { button, checkbox, form } from '../lib/widgets.js';
import { Field } from './fields.js';
import { entryKey, entryName } from './sender.js';

/** @import { Session } from '../game/session.js' */
/** @import { Intent } from './sender.js' */
/** @import { Entry, Members, OrderType } from '../wire.js' */

export class Draft {
  /** @type {OrderType | null} */
  type = null;
  /** @type {Field[]} */
  fields = [];
  /** @type {Field | undefined} The one that a click on the map fills. */
  target;
  repeat = false;
  error = '';

  /**
   * @param {string} object
   * @param {{before?: Entry, replacing?: Entry}} [place] The end of the queue, if neither is given.
   */
  constructor(object, place = {}) {
    this.object = object;
    this.place = place;
    this.repeat = place.replacing?.repeat ?? false;
  }

  /**
   * @param {OrderType} type
   * @param {Members} [params]
   */
  choose(type, params = {}) {
    this.type = type;
    this.fields = type.params.map(
      (param) => new Field(param, Object.hasOwn(params, param.name) ? params[param.name] : undefined),
    );
    this.target = this.fields.find(({ param }) => isTarget(param));
    this.error = '';
  }

  /**
   * Fills the target in, and aims at the next one.
   * @param {unknown} value
   */
  aim(value) {
    const targets = this.fields.filter(({ param }) => isTarget(param));
    this.target?.set(value);
    this.target = targets[(targets.findIndex((field) => field === this.target) + 1) % targets.length];
  }

  /** @param {string} entry */
  mark(entry) {
    const { before, replacing } = this.place;
    if (before && entryKey(before) === entry) return 'drop-before';
    return replacing && entryKey(replacing) === entry ? 'changing' : '';
  }

  /**
   * @param {Session} session
   * @returns {Intent}
   */
  intent(session) {
    const { object, repeat } = this;
    const { before, replacing } = this.place;
    const params = Object.fromEntries(this.fields.map(({ param, value }) => [param.name, value]));
    const order = { type: this.type?.name ?? '', params };
    const where = replacing
      ? { op: 'replace', entry: entryName(replacing) }
      : { op: 'insert', before: before && entryName(before) };
    return { edit: { ...where, object, order, repeat }, text: orderText(session, order) };
  }

  /**
   * @param {Session} session
   * @param {() => void} submit
   * @param {() => void} cancel
   */
  view(session, submit, cancel) {
    if (!this.type) return null;
    const { before, replacing } = this.place;
    const aimAt = (/** @type {Field} */ field) => () => void (isTarget(field.param) && (this.target = field));
    return form(
      { key: this.type.name, class: 'draft', 'aria-label': title(this.type.name) },
      submit,
      this.type.description && h('p', { class: 'muted' }, this.type.description),
      this.fields.map((field) => h('div', { onclick: aimAt(field) }, field.view(session))),
      this.error && h('p', { class: 'error', role: 'alert' }, this.error),
      h(
        'div',
        { class: 'chips' },
        h('button', { class: 'primary' }, replacing ? 'Save' : before ? 'Insert' : 'Add to queue'),
        button('Cancel', cancel),
        checkbox('Repeat', this.repeat, (checked) => (this.repeat = checked)),
      ),
    );
  }
}
