// A ruleset's options. One that is left alone is not sent, so the ruleset's default holds.

import { h } from '../lib/dom.js';
import { title } from '../lib/format.js';
import { messageOf } from '../lib/screen.js';
import { checkbox, field, onText } from '../lib/widgets.js';

/** @import { RulesetOption } from '../wire.js' */

export class Options {
  /** @type {Map<string, string>} */
  #texts = new Map();

  /** @param {RulesetOption[]} options */
  constructor(options) {
    this.options = options;
  }

  view() {
    return this.options.map((option) =>
      h('div', { key: option.name, class: 'param' }, this.#input(option), h('small', {}, option.description)),
    );
  }

  /** @param {RulesetOption} option */
  #input({ name, type, default: usual }) {
    const value = this.#texts.get(name) ?? '';
    const set = (/** @type {unknown} */ text) => this.#texts.set(name, String(text));
    if (type === 'boolean') return checkbox(title(name), value ? value === 'true' : usual === true, set);
    if (type === 'integer') return field(title(name), { type: 'number', placeholder: usual, value }, set);
    if (type === 'string' || type === 'choice') return field(title(name), { placeholder: usual, value }, set);
    const area = h('textarea', { rows: 4, spellcheck: 'false', value, oninput: onText(set) });
    return h('label', { class: 'field' }, h('span', {}, `${title(name)} (JSON)`), area);
  }

  read() {
    const given = this.options.flatMap(({ name, type }) => {
      const text = this.#texts.get(name)?.trim();
      if (!text) return [];
      if (type === 'integer') return [[name, Number(text)]];
      try {
        return [[name, type === 'string' || type === 'choice' ? text : JSON.parse(text)]];
      } catch (cause) {
        throw new Error(`${title(name)} is not JSON: ${messageOf(cause)}`, { cause });
      }
    });
    return Object.fromEntries(given);
  }
}
