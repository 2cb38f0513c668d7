// A form field for each of the eight parameter types. What is typed is kept as text until the form is sent.

import { paramText } from '../game/describe.js';
import { h } from '../lib/dom.js';
import { asPosition, title, words } from '../lib/format.js';
import { checkbox, field, select } from '../lib/widgets.js';

/** @import { Session } from '../game/session.js' */
/** @import { Child } from '../lib/dom.js' */
/** @import { Param } from '../wire.js' */

const AXES = ['x', 'y', 'z'];
const MOST_OPTIONS = 300;

export class Field {
  /** @type {Map<string, string>} The text of each input; a field of one input uses the key ''. */
  #parts = new Map();
  #filter = '';
  /** Whether the user has changed it. */
  touched = false;

  /**
   * @param {Param} param
   * @param {unknown} [value]
   */
  constructor(param, value) {
    this.param = param;
    this.set(value ?? param.default ?? (param.type === 'choice' ? param.choices?.[0] : undefined));
  }

  /** @param {unknown} value */
  set(value) {
    const parts = value && typeof value === 'object' ? Object.entries(value) : [['', value ?? '']];
    this.#parts = new Map(parts.map(([part, text]) => [String(part), String(text)]));
  }

  get value() {
    const numbers = (/** @type {string[]} */ parts) => parts.map((part) => [part, Number(this.#text(part))]);
    switch (this.param.type) {
      case 'integer':
      case 'player':
        return Number(this.#text());
      case 'boolean':
        return this.#text() === 'true';
      case 'position':
        return Object.fromEntries(numbers(AXES));
      case 'quantities':
        return Object.fromEntries(numbers(this.param.choices ?? []).filter(([, count]) => count));
      default:
        return this.#text();
    }
  }

  /**
   * @param {Session} session
   * @returns {Child}
   */
  view(session) {
    const { description } = this.param;
    return h('div', { class: 'param' }, this.#inputs(session), description && h('small', {}, description));
  }

  /** @param {Session} session */
  #inputs(session) {
    const { name, type, min, max, max_length, choices = [] } = this.param;
    const label = title(name);
    switch (type) {
      case 'integer':
        return this.#number(label, '', { min, max, required: true });
      case 'boolean':
        return checkbox(label, this.#text() === 'true', (checked) => this.#setter()(String(checked)));
      case 'choice':
        return this.#select(choices.map((choice) => [choice, words(choice)]));
      case 'player':
        return this.#select([
          ['', 'Choose a player'],
          ...session.game.players.map(({ player, name }) => option(player, name)),
        ]);
      case 'object':
        return this.#objects(session);
      case 'position':
        return this.#position(session);
      case 'quantities':
        return group(
          label,
          choices.map((choice) => this.#number(title(choice), choice, { min: 0, max, placeholder: 0 })),
        );
      default:
        // The server counts characters, as a pattern does and maxlength does not.
        return field(label, { value: this.#text(), ...(max_length && lengthLimit(max_length)) }, this.#setter());
    }
  }

  /** @param {Session} session */
  #position(session) {
    const { name, min, max } = this.param;
    const axes = AXES.map((axis) =>
      this.#number(axis, axis, axis === 'z' ? { placeholder: 0 } : { min, max, required: true }),
    );
    const landmarks = session.view
      .sorted()
      .filter(({ kind, state }) => kind === 'planet' && asPosition(state.position));
    const current = paramText(session, this.param, this.value);
    const goTo = (/** @type {string} */ id) => {
      this.set(session.view.objects.get(id)?.state.position);
      this.touched = true;
    };
    const options = landmarks.slice(0, MOST_OPTIONS).map(({ id, name }) => option(id, name));
    const value = options.find(([, name]) => name === current)?.[0] ?? '';
    return [
      options.length > 0 && select('Planet', { value }, [['', 'Choose a planet'], ...options], goTo),
      group(title(name), axes),
    ];
  }

  /** @param {Session} session */
  #objects(session) {
    const all = session.view.sorted();
    const filter = this.#filter.toLowerCase();
    const listed = new Set(all.filter(({ name }) => name.toLowerCase().includes(filter)).slice(0, MOST_OPTIONS));
    const chosen = session.view.objects.get(this.#text());
    if (chosen) listed.add(chosen);
    const options = [...listed].map(({ id, name, kind, owner }) =>
      option(id, `${name} (${words(kind)}${owner === null ? '' : `, ${session.playerName(owner)}`})`),
    );
    return [
      all.length > MOST_OPTIONS &&
        field('Narrow the list', { type: 'search', value: this.#filter }, (text) => (this.#filter = text)),
      this.#select([['', 'Choose an object'], ...options]),
    ];
  }

  /** @param {[string, string][]} options */
  #select(options) {
    return select(title(this.param.name), { required: true, value: this.#text() }, options, this.#setter());
  }

  /**
   * @param {string} label
   * @param {string} part
   * @param {Record<string, unknown>} props
   */
  #number(label, part, props) {
    return field(label, { type: 'number', step: 1, ...props, value: this.#text(part) }, this.#setter(part));
  }

  #text(part = '') {
    return this.#parts.get(part) ?? '';
  }

  #setter(part = '') {
    return (/** @type {string} */ text) => {
      this.#parts.set(part, text);
      this.touched = true;
    };
  }
}

/** @type {(value: string | number, text: string) => [string, string]} */
const option = (value, text) => [String(value), text];

/** @param {number} most */
function lengthLimit(most) {
  return { pattern: `.{0,${most}}`, title: `At most ${most} characters` };
}

/**
 * @param {string} legend
 * @param {Child[]} inputs
 */
function group(legend, inputs) {
  return h('fieldset', {}, h('legend', {}, legend), h('div', { class: 'row' }, inputs));
}
