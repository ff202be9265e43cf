// A second try at a position where the player went wrong.

import type { Board } from './board';
import { button, capital, type Child, fill, h, row } from './dom';
import { Hints } from './hints';
import { line, lines, showRefutation } from './lines';
import { Task } from './task';
import type { Frame, Retried } from './types';

interface Options {
  start: Frame;
  played: string;
  /** Whether the first try counts for the schedule. */
  counts: boolean;
  /** The way on, made anew for each place where it shows. */
  onward: (isSolved: boolean) => Child;
}

export function retry(board: Board, screen: AbortSignal, options: Options): HTMLElement {
  const { start, played, onward } = options;
  const [task, panel] = [new Task(screen), h('div', { ariaLive: 'polite' })];
  const game = { fen: start.fen, moves: [] };
  const offer = (): void => board.show({ frames: [start], play, shapes: () => hints.shapes() });
  const hints = new Hints(task, () => game, offer);
  let counts = options.counts;

  function ask(): void {
    const question = h('p', 'lead', `${capital(start.turn)} to move. You played ${played} here. Find a better move.`);
    fill(panel, question, hints.element, row(hints.button, onward(false)));
    offer();
  }

  async function play(text: string): Promise<void> {
    const rating = counts ? (hints.wereUsed ? 'helped' : 'passed') : null;
    const answer = await task.run<Retried>('retry', { ...game, text, rating });
    if (!answer) return;
    counts = false;
    const { good, frame, why } = answer;
    if (good) {
      board.show({ frames: [start, frame] });
      const isBest = why.best[1]?.uci === frame.uci;
      const verdict = h('p', 'verdict good', `${frame.name} is ${isBest ? 'right' : 'good enough'}.`);
      fill(panel, verdict, h('p', {}, why.sentences[0]), lines(board, why), row(onward(true)));
    } else {
      showRefutation(board, why);
      const reason = h('p', {}, why.wrong);
      const refutation = why.other && line(board, 'Line', why.other);
      const again = row(button('Try again', ask, 'primary'), onward(false));
      fill(panel, h('p', 'verdict bad', `Not ${frame.name}.`), reason, refutation, again);
    }
  }

  ask();
  return h('div', {}, panel, task.element);
}
