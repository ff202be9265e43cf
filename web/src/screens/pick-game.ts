// Takes a PGN file, and lets the player pick a game and a side.

import { request } from '../api';
import { button, fileButton, fill, h, row } from '../dom';
import { Field } from '../field';
import { go, type Screen } from '../routes';
import { review } from './review';

interface Listed {
  players: string;
  details: string;
  fault: string | null;
}

const MOST_SHOWN = 100;

/** These outlast the screen, so that Back returns to the list. */
let loaded: { file: Blob; games: Listed[] } | undefined;
let typed = '';

function item(game: Listed, number: number): HTMLElement {
  const sides = ['white', 'black'].map(side =>
    button(side === 'white' ? 'As White' : 'As Black', () => go(`#/review/${number}/${side}`)),
  );
  const about = h('div', 'about', h('strong', {}, game.players), h('span', 'quiet', game.details));
  return h('li', {}, about, game.fault ? h('span', 'error', game.fault) : row(...sides));
}

function list(games: Listed[]): HTMLElement {
  const [items, more] = [h('ul', 'games'), h('p', 'quiet')];
  const filter = h('input', {
    ariaLabel: 'Find a game',
    placeholder: 'Find a player or an event',
    hidden: games.length < 10,
  });
  const draw = (): void => {
    const wanted = filter.value.toLowerCase();
    const found = [...games.entries()].filter(([, game]) =>
      `${game.players} ${game.details}`.toLowerCase().includes(wanted),
    );
    fill(items, ...found.slice(0, MOST_SHOWN).map(([number, game]) => item(game, number)));
    more.textContent = found.length > MOST_SHOWN ? `These are the first ${MOST_SHOWN} of ${found.length}.` : '';
  };
  filter.oninput = draw;
  draw();
  return h('section', 'card', h('h2', {}, 'Pick a game, and your side'), filter, items, more);
}

export const pickGame: Screen = (main, [number, side], screen) => {
  const picked = loaded?.games[Number(number)];
  if (loaded && picked && (side === 'white' || side === 'black')) {
    return review(main, { file: loaded.file, number: Number(number), side, players: picked.players }, screen);
  }
  const games = h('div', {}, loaded && list(loaded.games));
  const load = async (file: Blob): Promise<void> => {
    fill(games);
    loaded = { file, games: await request<Listed[]>('games', file) };
    fill(games, list(loaded.games));
  };
  const input = h('textarea', {
    ariaLabel: 'PGN',
    placeholder: 'Paste a PGN here, or drop a file',
    rows: 7,
    value: typed,
  });
  input.oninput = () => (typed = input.value);
  const take = (file: File): unknown => field.attempt(() => load(file));
  const field: Field = new Field(input, 'Load', text => load(new Blob([text])), fileButton('Choose a file', take));
  document.addEventListener('dragover', event => event.preventDefault(), { signal: screen });
  const drop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    take(file);
  };
  document.addEventListener('drop', drop, { signal: screen });
  const help = h('p', 'quiet', 'Torres finds your mistakes and says why. They then come back on the first page.');
  fill(main, h('h1', {}, 'Review'), h('section', 'card', help, field.element), games);
};
