// Draws the screen that the address names.

import '@lichess-org/chessground/assets/chessground.base.css';
import '@lichess-org/chessground/assets/chessground.brown.css';
import '@lichess-org/chessground/assets/chessground.cburnett.css';
import './style.css';
import { fill, h, link } from './dom';
import type { Screen } from './routes';
import { course } from './screens/course';
import { drill } from './screens/drill';
import { explore } from './screens/explore';
import { mistakes } from './screens/mistakes';
import { pickGame } from './screens/pick-game';
import { today } from './screens/today';
import { messageOf } from './task';

const main = document.querySelector('main') as HTMLElement;
let current = new AbortController();

function screenFor(section: string, parts: string[]): Screen {
  if (section === 'practise') return parts.length ? drill : course;
  if (section === 'review') return pickGame;
  if (section === 'explore') return explore;
  return section === 'mistakes' ? mistakes : today;
}

async function draw(): Promise<void> {
  current.abort();
  const { signal } = (current = new AbortController());
  // A screen that is slow to load must not draw over a later one.
  const sheet = h('div');
  fill(main, sheet);
  try {
    const [section = '', ...parts] = location.hash.slice(2).split('/').map(decodeURIComponent);
    for (const tab of document.querySelectorAll<HTMLAnchorElement>('nav a')) {
      tab.ariaCurrent = tab.hash === `#/${section === 'mistakes' ? '' : section}` ? 'page' : null;
    }
    await screenFor(section, parts)(sheet, parts, signal);
  } catch (error) {
    fill(
      sheet,
      h('section', 'card', h('p', { className: 'error', role: 'alert' }, messageOf(error)), link('Today', '#/')),
    );
  }
}

addEventListener('hashchange', draw);
void draw();
