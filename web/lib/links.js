// Links to this client. Their secrets are all in the fragment.

import { h } from './dom.js';
import { notify } from './screen.js';
import { button } from './widgets.js';

/** @import { GameTokens } from '../wire.js' */

/** @param {Record<string, string>} fragment */
export function link(fragment) {
  return `${location.origin}${location.pathname}#${new URLSearchParams(fragment)}`;
}

/**
 * The server keeps only hashes, so the host's link carries the secrets that the host hands out.
 * @param {string} game
 * @param {GameTokens} tokens
 */
export function hostLink(game, tokens) {
  return link({ game, token: tokens.host_token, join: tokens.join_code, watch: tokens.spectator_token });
}

/**
 * @param {string} label
 * @param {string} url
 */
export function linkRow(label, url) {
  return h(
    'div',
    { class: 'link-row' },
    h('label', { class: 'field' }, h('span', {}, label), h('input', { readonly: true, value: url })),
    button('Copy', copy, { 'aria-label': `Copy: ${label}` }),
    h('a', { class: 'button', href: url, target: '_blank', 'aria-label': `Open: ${label}` }, 'Open'),
  );
}

/** @param {Event} event */
async function copy(event) {
  const input = /** @type {HTMLElement} */ (event.currentTarget).parentElement?.querySelector('input');
  if (!input) return;
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    notify('Link copied');
  } catch {
    // Plain http has no clipboard API.
    notify(document.execCommand('copy') ? 'Link copied' : 'The link is selected: copy it with your keyboard');
  }
}
