// An edit that met a changed queue. Nothing was applied; the user sees the queue as it is, and decides.

import { h } from '../lib/dom.js';
import { button } from '../lib/widgets.js';

/** @import { Sender } from './sender.js' */
/** @import { Edit, EntryName } from '../wire.js' */

/** @type {Record<string, string>} */
const CAUSES = {
  anchor_gone: 'The order that it was to stand before is gone.',
  unknown_entry: 'The order that you were changing is gone.',
};

/**
 * @param {Sender} sender
 * @param {string} object
 */
export function conflictView(sender, object) {
  const conflict = sender.conflicts.get(object);
  if (!conflict) return null;
  const { intent, code } = conflict;
  const place = placer(sender, object);
  const again = () => resend(sender, object, { ...intent.edit, if_revision: sender.queue(object).revision });
  return h(
    'div',
    { class: 'conflict', role: 'alert', tabindex: -1 },
    h('strong', {}, 'This queue was changed elsewhere'),
    h('p', {}, `“${intent.text}” was not applied. `, CAUSES[code], ' Below is the queue as it is now.'),
    h(
      'div',
      { class: 'chips' },
      place && button('Put it at the end', () => place(undefined), { class: 'primary' }),
      intent.edit.op === 'set' &&
        !intent.edit.orders?.some((item) => item.order_id) &&
        button('Do it anyway', again, { class: 'primary' }),
      button('Leave the queue as it is', () => sender.conflicts.delete(object)),
    ),
  );
}

/**
 * If the conflict can be resolved by choosing a place in the queue, the function that does so.
 * @param {Sender} sender
 * @param {string} object
 * @returns {((before: EntryName | undefined) => void) | undefined}
 */
export function placer(sender, object) {
  const conflict = sender.conflicts.get(object);
  if (!conflict) return undefined;
  const { edit } = conflict.intent;
  const { order, repeat } = edit;
  if (order) return (before) => resend(sender, object, { op: 'insert', object, order, repeat, before });
  if (conflict.code === 'anchor_gone') return (before) => resend(sender, object, { ...edit, before });
  return undefined;
}

/**
 * @param {Sender} sender
 * @param {string} object
 * @param {Edit} edit
 */
function resend(sender, object, edit) {
  const text = sender.conflicts.get(object)?.intent.text ?? '';
  sender.conflicts.delete(object);
  sender.send({ edit, text });
}
