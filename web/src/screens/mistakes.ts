// The mistakes that are due, one after another.

import { request } from '../api';
import { Board } from '../board';
import { button, fill, h, link } from '../dom';
import { retry } from '../retry';
import type { Screen } from '../routes';
import type { Card, Frame, Overview } from '../types';
import { whenNext } from './today';

export const mistakes: Screen = async (main, _, screen) => {
  const { due } = await request<Overview>('overview');
  const [board, panel] = [new Board(screen), h('section', 'panel')];
  let current = new AbortController();

  async function show(card: Card | undefined, place: number): Promise<void> {
    current.abort();
    current = new AbortController();
    if (!card) {
      const overview = await request<Overview>('overview');
      const rest = overview.due.length ? `You have skipped ${overview.due.length}.` : whenNext(overview);
      return fill(
        main,
        h('section', 'card', h('h1', {}, 'All done'), h('p', 'quiet', rest), link('Today', '#/', 'button primary')),
      );
    }
    // The records know the mistake by its FEN, as it is spelt there.
    const start = { ...(await request<Frame>('position', { fen: card.fen })), fen: card.fen };
    const onward = (isSolved: boolean): HTMLElement =>
      button(isSolved ? 'Next' : 'Skip', () => show(due[place + 1], place + 1), isSolved ? 'primary' : '');
    board.face(start.turn);
    fill(
      panel,
      h('p', 'eyebrow', `Mistake ${place + 1} of ${due.length}`),
      h('h1', {}, card.source),
      retry(board, AbortSignal.any([screen, current.signal]), { start, played: card.played, counts: true, onward }),
    );
  }

  fill(main, h('div', 'study', board.element, panel));
  await show(due[0], 0);
};
