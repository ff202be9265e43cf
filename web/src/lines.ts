// Lines of play as text, whose moves show on the board.

import { arrow, type Board, circles } from './board';
import { button, h } from './dom';
import type { Frame, Why } from './types';

/** Black's moves need their number only at the start of a line. */
export function moveName(frame: Frame, isFirst: boolean): string {
  return isFirst ? (frame.name ?? '') : (frame.name ?? '').replace(/^\d+\.\.\. /, '');
}

export function highlight(moves: HTMLElement[], place: number): void {
  document.querySelectorAll('.move.current').forEach(move => move.classList.remove('current'));
  moves[place]?.classList.add('current');
}

export function line(board: Board, label: string, frames: Frame[]): HTMLElement {
  const onStep = (index: number): void => highlight(moves, index - 1);
  const moves = frames.slice(1).map((frame, place) => {
    return button(moveName(frame, place === 0), () => board.show({ frames, index: place + 1, onStep }), 'move');
  });
  return h('div', 'line', h('span', 'label', label), ...moves);
}

/** The worse move on the board, with its refutation to step through. */
export function showRefutation(board: Board, why: Why): void {
  const frames = why.other ?? why.best;
  const shapes = [...arrow(frames[2]?.uci, 'red'), ...circles(why.squares, 'red')];
  board.show({ frames, index: 1, shapes: index => (index === 1 ? shapes : []) });
}

export function lines(board: Board, why: Why): HTMLElement {
  return h(
    'div',
    'lines',
    line(board, 'Best', why.best),
    why.other && line(board, why.comment ? 'Worse' : 'Also', why.other),
    ...why.defences.map(defence => line(board, 'Or', defence)),
  );
}
