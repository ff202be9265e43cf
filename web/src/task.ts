// Runs one job at a time, and shows its progress, a button to stop it, and any failure.

import { job } from './api';
import { button, capital, fill, h } from './dom';

export function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return capital(text) + (/[.?]$/.test(text) ? '' : '.');
}

export class Task {
  readonly element = h('div', { className: 'task', ariaLive: 'polite' });
  private running: AbortController | undefined;
  /** Called when the user stops a job. */
  onStop: (() => unknown) | undefined;

  constructor(private readonly screen: AbortSignal) {}

  /** Undefined if the job is stopped or replaced by another. A refusal is thrown. */
  async run<Result, Part = never>(
    path: string,
    body: object,
    part?: (part: Part) => void,
  ): Promise<Result | undefined> {
    this.cancel();
    const running = (this.running = new AbortController());
    const signal = AbortSignal.any([this.screen, running.signal]);
    const [bar, words] = [h('progress', { ariaLabel: 'Progress' }), h('span')];
    const stop = button('Stop', () => (this.cancel(), this.onStop?.()), 'small');
    try {
      return await job<Result, Part>(path, body, {
        signal,
        part,
        progress: progress => {
          if (!bar.isConnected) fill(this.element, h('div', 'working', words, bar, stop));
          words.textContent = progress?.text ?? 'Thinking';
          if (progress) bar.value = progress.done;
        },
      });
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      if (this.running === running) fill(this.element);
    }
  }

  /** The same, with a refusal shown in the task's place. */
  async show<Result, Part = never>(
    path: string,
    body: object,
    part?: (part: Part) => void,
  ): Promise<Result | undefined> {
    try {
      return await this.run<Result, Part>(path, body, part);
    } catch (error) {
      fill(this.element, h('p', { className: 'error', role: 'alert' }, messageOf(error)));
      return undefined;
    }
  }

  cancel(): void {
    this.running?.abort();
    this.running = undefined;
    fill(this.element);
  }
}
