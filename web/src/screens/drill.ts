// A game against Torres, from a lesson, a fresh position or a FEN.

import { request } from '../api';
import { arrow, Board } from '../board';
import { button, capital, fill, h, link, row } from '../dom';
import { Hints } from '../hints';
import { line, moveName, showRefutation } from '../lines';
import { exploreAt, fenOf, go, lessonAt, type Screen } from '../routes';
import { Task } from '../task';
import type { Frame, Goal, Lesson, Overview, Rating, Retried } from '../types';

interface Started {
  frame: Frame;
  goal: Goal;
  ending: string;
}

interface Verdict {
  frames: Frame[];
  mistake: string | null;
  end: string | null;
  proven: boolean;
}

const REPLY_DELAY_MS = 250;

class Drill {
  readonly panel = h('div', { ariaLive: 'polite' });
  private readonly hints: Hints;
  private frames: Frame[];
  private hasFailed = false;
  private tookBack = false;

  constructor(
    private readonly board: Board,
    private readonly task: Task,
    private readonly started: Started,
    private readonly lesson: Lesson | undefined,
    private readonly onward: HTMLElement,
  ) {
    this.frames = [started.frame];
    this.hints = new Hints(
      task,
      () => this.game(),
      () => this.offer(),
    );
    this.ask();
  }

  private game(): { fen: string; moves: string[] } {
    return { fen: this.started.frame.fen, moves: this.frames.slice(1).map(frame => frame.uci ?? '') };
  }

  private rating(): Rating {
    return this.hasFailed ? 'failed' : this.hints.wereUsed || this.tookBack ? 'helped' : 'passed';
  }

  private offer(): void {
    this.board.show({ frames: this.frames, play: text => this.play(text), shapes: () => this.hints.shapes() });
  }

  private score(): HTMLElement {
    return h(
      'p',
      'score',
      this.frames
        .slice(1)
        .map((frame, place) => moveName(frame, place === 0))
        .join(' '),
    );
  }

  private ask(note?: string): void {
    this.task.cancel();
    this.hints.reset();
    const back = button('Take back', () => {
      [this.frames, this.tookBack] = [this.frames.slice(0, -2), true];
      this.ask();
    });
    back.disabled = this.frames.length < 3;
    const explore = link('Explore', exploreAt(this.frames.at(-1)?.fen ?? ''));
    fill(
      this.panel,
      h('p', 'verdict', note ?? 'Your move.'),
      this.hints.element,
      row(this.hints.button, back, explore),
      this.score(),
    );
    this.offer();
  }

  private async play(text: string): Promise<void> {
    const { goal } = this.started;
    const asked = { ...this.game(), text, goal, lesson: this.lesson?.id, rating: this.rating() };
    const verdict = await this.task.run<Verdict>('drill/move', asked);
    if (!verdict) return;
    if (verdict.mistake) return this.refute(verdict, text);
    const [own, reply] = verdict.frames;
    if (own && reply) {
      this.board.show({ frames: [...this.frames, own] });
      fill(this.panel, h('p', 'verdict', 'Torres moves.'));
      await new Promise(resolve => setTimeout(resolve, REPLY_DELAY_MS));
    }
    this.frames = [...this.frames, ...verdict.frames];
    if (verdict.end) return this.finish(verdict.end);
    this.ask(
      verdict.proven ? `The ${goal} is still there. Your move.` : 'That is beyond proof, but looks fine. Your move.',
    );
  }

  private refute(verdict: Verdict, text: string): void {
    this.hasFailed = true;
    const [reason, [own, reply]] = [h('div'), verdict.frames];
    const back = button('Take it back', () => this.ask(), 'primary');
    const doubt = !verdict.proven && h('p', 'quiet', "This is the search's opinion, not a proof.");
    fill(this.panel, h('p', 'verdict bad', verdict.mistake), doubt, reason, row(back));
    this.board.show({ frames: own ? [...this.frames, own] : this.frames, shapes: () => arrow(reply?.uci, 'red') });
    void this.task.show<Retried>('retry', { ...this.game(), text }).then(answer => {
      if (!answer?.why.other) return;
      const { why } = answer;
      fill(reason, h('p', {}, why.wrong), line(this.board, 'Line', answer.why.other));
      showRefutation(this.board, why);
    });
  }

  private finish(end: string): void {
    const remarks = {
      passed: 'Played cleanly.',
      helped: 'Now try it without help.',
      failed: 'Your mistake will come back on the first page.',
    };
    const again = button('Again', () => go(location.hash));
    fill(
      this.panel,
      h('p', 'verdict good', end),
      h('p', {}, remarks[this.rating()]),
      row(this.onward, this.lesson && again),
      this.score(),
    );
    this.board.show({ frames: this.frames });
  }
}

function startOf([kind, ...rest]: string[]): object {
  const [ending, goal, difficulty] = rest;
  return kind === 'lesson'
    ? { lesson: rest[0] }
    : kind === 'fresh'
      ? { ending, goal, difficulty }
      : { fen: fenOf(rest) };
}

export const drill: Screen = async (main, parts, screen) => {
  const [board, task, heading] = [new Board(screen), new Task(screen), h('div')];
  const side = h('section', 'panel', heading, task.element);
  fill(main, h('div', 'study', board.element, side));
  task.onStop = () => void (heading.childElementCount || go('#/practise'));
  const started = await task.run<Started>('drill/start', startOf(parts));
  if (!started) return;
  const lessons = parts[0] === 'lesson' ? (await request<Overview>('overview')).lessons : [];
  const place = lessons.findIndex(lesson => lesson.id === parts[1]);
  const [lesson, next] = [lessons[place], lessons[place + 1]];
  const another = button(parts[0] === 'fresh' ? 'Another' : 'Again', () => go(location.hash), 'primary');
  const onward = !lesson
    ? another
    : next
      ? link('Next lesson', lessonAt(next.id), 'button primary')
      : link('The course', '#/practise');
  fill(
    heading,
    h('p', 'eyebrow', lesson?.chapter ?? 'Drill'),
    h('h1', {}, lesson?.title ?? started.ending.replace('v', ' v ')),
    h('p', 'lead', `${capital(started.frame.turn)} to play and ${started.goal}.`),
  );
  if (lesson) heading.after(h('p', 'method', lesson.method));
  board.face(started.frame.turn);
  task.element.before(new Drill(board, task, started, lesson, onward).panel);
};
