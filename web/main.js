// Shows the page that the URL's fragment asks for. A fragment is never sent to a server, so tokens are safe there.

import { adminPage } from './admin/page.js';
import { gamePage } from './game/page.js';
import { joinPage } from './game/join.js';
import { homePage } from './home.js';
import { Screen } from './lib/screen.js';

/** @type {Screen | undefined} */
let screen;

function route() {
  const root = document.getElementById('app');
  if (!root) return;
  screen?.close();
  screen = new Screen(root);
  const fragment = new URLSearchParams(location.hash.slice(1));
  const game = fragment.get('game');
  const admin = fragment.get('admin');
  const token = fragment.get('token') ?? admin;
  const code = fragment.get('join');
  if (game && token) gamePage(screen, game, token);
  else if (game && code) joinPage(screen, game, code);
  else if (admin) adminPage(screen, admin);
  else homePage(screen);
}

addEventListener('hashchange', route);
route();
