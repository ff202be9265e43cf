// Hints in steps: the idea, the man, and the move.

import type { DrawShape } from '@lichess-org/chessground/draw';
import { arrow, circles } from './board';
import { button, fill, h } from './dom';
import type { Task } from './task';

interface Hint {
  uci: string;
  steps: string[];
}

export class Hints {
  readonly button = button('Hint', () => this.next());
  readonly element = h('div', { className: 'hints', ariaLive: 'polite' });
  /** Whether any hint has been given, in any position. */
  wereUsed = false;
  private hint: Hint | undefined;
  private given = 0;

  constructor(
    private readonly task: Task,
    private readonly game: () => { fen: string; moves: string[] },
    private readonly redraw: () => void,
  ) {}

  reset(): void {
    [this.hint, this.given, this.button.disabled] = [undefined, 0, false];
    this.button.textContent = 'Hint';
    fill(this.element);
  }

  shapes(): DrawShape[] {
    if (!this.hint || this.given < 2) return [];
    return this.given === 2 ? circles([this.hint.uci.slice(0, 2)], 'green') : arrow(this.hint.uci, 'green');
  }

  private async next(): Promise<void> {
    this.hint ??= await this.task.show<Hint>('hint', this.game());
    if (!this.hint) return;
    this.wereUsed = true;
    this.given += 1;
    fill(this.element, ...this.hint.steps.slice(0, this.given).map(step => h('p', 'note', step)));
    this.button.textContent = this.given === 1 ? 'Which man?' : 'Show the move';
    this.button.disabled = this.given === this.hint.steps.length;
    this.redraw();
  }
}
