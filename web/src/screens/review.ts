// One game, with its marks and comments as they arrive.

import type { DrawShape } from '@lichess-org/chessground/draw';
import { arrow, Board, circles } from '../board';
import { button, download, fill, h, link, row } from '../dom';
import { Graph, MARKS } from '../graph';
import { highlight, lines, moveName } from '../lines';
import { retry } from '../retry';
import { exploreAt } from '../routes';
import { Task } from '../task';
import type { Frame, JudgedMove, Side } from '../types';

interface Picked {
  file: Blob;
  number: number;
  side: Side;
  players: string;
}

interface Reviewed {
  summary: string;
  pgn: number[];
}

type Part = { frames: Frame[] } | JudgedMove;

/** The latest finished review, so that Back from Explore need not wait again. */
let kept: { picked: Picked; parts: Part[]; reviewed: Reviewed } | undefined;

class Game {
  readonly element: HTMLElement;
  private readonly graph: Graph;
  private readonly buttons: HTMLButtonElement[];
  private readonly detail = h('div', { className: 'detail', ariaLive: 'polite' });
  private readonly marked = h('div', 'row marked');
  private readonly moves: JudgedMove[] = [];
  private trying = new AbortController();
  /** The ply that is on the board, unless a line or a second try is. */
  private shown: number | undefined;

  constructor(
    private readonly board: Board,
    private readonly frames: Frame[],
    private readonly screen: AbortSignal,
  ) {
    this.graph = new Graph(frames.length - 1, ply => this.visit(ply));
    this.buttons = frames
      .slice(1)
      .map((frame, place) => button(moveName(frame, place === 0), () => this.visit(place + 1), 'move'));
    this.element = h('div', {}, this.graph.element, this.marked, this.detail, h('div', 'line moves', ...this.buttons));
    this.visit(0);
  }

  take(move: JudgedMove): void {
    this.moves.push(move);
    this.graph.draw(this.moves);
    if (move.mark) {
      this.buttons[move.ply - 1]?.append(move.mark);
      this.buttons[move.ply - 1]?.classList.add(MARKS[move.mark] ?? '');
      this.marked.append(
        button(`${this.frames[move.ply]?.name}${move.mark}`, () => this.visit(move.ply), `small ${MARKS[move.mark]}`),
      );
    }
    if (this.shown === move.ply) this.visit(move.ply);
  }

  private visit(index: number): void {
    this.board.show({ frames: this.frames, index, shapes: ply => this.shapes(ply), onStep: ply => this.describe(ply) });
  }

  private shapes(ply: number): DrawShape[] {
    const why = this.moves[ply - 1]?.why;
    return why
      ? [...arrow(why.best[1]?.uci, 'green'), ...arrow(why.other?.[2]?.uci, 'red'), ...circles(why.squares, 'red')]
      : [];
  }

  private describe(ply: number): void {
    this.trying.abort();
    this.shown = ply;
    this.graph.point(ply);
    highlight(this.buttons, ply - 1);
    const [move, frame] = [this.moves[ply - 1], this.frames[ply]];
    if (!ply || !frame)
      return fill(this.detail, h('p', 'quiet', 'Pick a marked move, or step through with the arrow keys.'));
    const title = h(
      'p',
      `verdict ${MARKS[move?.mark ?? ''] ?? ''}`,
      `${frame.name}${move?.mark ?? ''}`,
      h('span', 'tag', move?.evaluation),
    );
    const again = move?.why && button('Try it again', () => this.tryAgain(ply), 'primary');
    const back = move?.why && button('Back to the game', () => this.visit(ply));
    const why = move?.why && h('div', {}, h('p', 'comment', move.why.comment), lines(this.board, move.why));
    fill(this.detail, title, why, row(again, back, link('Explore', exploreAt(frame.fen))));
  }

  private tryAgain(ply: number): void {
    const [start, played] = [this.frames[ply - 1], this.frames[ply]?.name];
    if (!start || !played) return;
    [this.shown, this.trying] = [undefined, new AbortController()];
    const onward = (): HTMLElement => button('Back to the game', () => this.visit(ply));
    const signal = AbortSignal.any([this.screen, this.trying.signal]);
    fill(this.detail, retry(this.board, signal, { start, played, counts: false, onward }));
  }
}

export async function review(main: HTMLElement, picked: Picked, screen: AbortSignal): Promise<void> {
  const [board, task, ending] = [new Board(screen), new Task(screen), h('div')];
  const panel = h('section', 'panel', h('p', 'eyebrow', 'Review'), h('h1', {}, picked.players), task.element, ending);
  fill(main, h('div', 'study', board.element, panel));
  board.face(picked.side);
  let game: Game | undefined;
  const parts: Part[] = [];
  const take = (part: Part): void => {
    parts.push(part);
    if ('frames' in part) panel.append((game = new Game(board, part.frames, screen)).element);
    else game?.take(part);
  };
  const isKept =
    kept?.picked.file === picked.file && kept.picked.number === picked.number && kept.picked.side === picked.side;
  if (isKept) kept?.parts.forEach(take);
  const reviewed = isKept
    ? kept?.reviewed
    : await task.show<Reviewed, Part>(`review/${picked.number}/${picked.side}`, picked.file, take);
  if (!reviewed) return;
  kept = { picked, parts, reviewed };
  const save = button('Download PGN', () => download('reviewed.pgn', new Uint8Array(reviewed.pgn)), 'small');
  fill(ending, h('p', 'summary', `${reviewed.summary} `, save));
}
