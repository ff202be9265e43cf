// Any position: each move's result, why one beats another, and the map.

import { request } from '../api';
import { arrow, Board } from '../board';
import { button, capital, fill, h, link, row } from '../dom';
import { Field } from '../field';
import { lines } from '../lines';
import { drawMap } from '../map';
import { drillAt, exploreAt, fenOf, go, type Screen } from '../routes';
import { setup } from '../setup';
import { Task } from '../task';
import type { Frame, Overlay, Side, Why } from '../types';

interface Listed {
  uci: string;
  san: string;
  worth: string;
  proven: string | null;
  network: number | null;
}

interface Listing {
  moves: Listed[];
  open: string | null;
}

const FIRST_POSITION = '8/8/3k4/8/8/8/8/KR6 w - - 0 1';

/** These outlast one position. */
let facing: Side = 'white';
let showsMap = false;

class Explorer {
  readonly element: HTMLElement;
  private readonly listing = h('div');
  private readonly why = h('div', { ariaLive: 'polite' });
  private readonly legend = h('div');
  private readonly tasks: Record<'moves' | 'why' | 'map', Task>;
  private compared: string[] = [];
  /** Set once the user has stopped a solve. */
  private hasty = false;

  constructor(
    private readonly board: Board,
    private readonly frame: Frame,
    screen: AbortSignal,
    edit: () => void,
  ) {
    this.tasks = { moves: new Task(screen), why: new Task(screen), map: new Task(screen) };
    this.tasks.moves.onStop = () => (this.hasty ? undefined : ((this.hasty = true), this.list()));
    const map = button('Map', () => ((showsMap = !showsMap), this.map(map)));
    const actions = row(
      button('Why?', () => this.explain()),
      map,
      button('Set up', edit),
      link('Practise it', drillAt(frame.fen)),
    );
    const { moves, why, map: mapping } = this.tasks;
    this.element = h(
      'div',
      {},
      actions,
      mapping.element,
      this.legend,
      why.element,
      this.why,
      moves.element,
      this.listing,
    );
    this.offer();
    void this.list();
    void this.map(map);
  }

  private offer(): void {
    const shapes = this.compared.flatMap(uci => arrow(uci, 'blue'));
    this.board.show({ frames: [this.frame], play: text => this.play(text), shapes: () => shapes });
  }

  private async play(text: string): Promise<void> {
    go(exploreAt((await request<Frame>('position', { fen: this.frame.fen, moves: [text] })).fen));
  }

  private async list(): Promise<void> {
    const listing = await this.tasks.moves.show<Listing>('survey', { fen: this.frame.fen, hasty: this.hasty });
    if (!listing) return;
    const { moves, open } = listing;
    if (!moves.length) return fill(this.listing, h('p', 'verdict', this.frame.check ? 'Checkmate.' : 'Stalemate.'));
    const scores = [...new Set(moves.flatMap(move => move.network ?? []))].sort((a, b) => b - a);
    const hasNetwork = scores.length > 0;
    const headings = ['Move', 'Result', 'Source', hasNetwork && 'Network', 'Compare'];
    const head = h('tr', {}, ...headings.map(name => name && h('th', { scope: 'col' }, name)));
    const doubt =
      open &&
      moves.some(move => !move.proven) &&
      h('p', 'quiet', this.hasty ? 'You stopped the solve, so these are estimates.' : `Not all is proven: ${open}.`);
    const network =
      hasNetwork &&
      h(
        'p',
        'quiet',
        "The table's order runs down the page. Beside it are the place and the score from the small KRK network, which chooses between king and rook.",
      );
    fill(
      this.listing,
      doubt,
      h('table', 'survey', h('thead', {}, head), h('tbody', {}, ...moves.map(move => this.entry(move, scores)))),
      network,
    );
  }

  private entry(move: Listed, scores: number[]): HTMLElement {
    const box = h('input', { type: 'checkbox', ariaLabel: `Compare ${move.san}`, value: move.uci });
    box.onchange = () => {
      this.compared = [...this.compared.filter(uci => uci !== move.uci), ...(box.checked ? [move.uci] : [])].slice(-2);
      this.listing.querySelectorAll('input').forEach(other => (other.checked = this.compared.includes(other.value)));
      void this.explain();
    };
    return h(
      'tr',
      {},
      h(
        'th',
        { scope: 'row' },
        button(move.san, () => this.play(move.uci), 'move'),
      ),
      h('td', move.proven ?? '', move.worth),
      h('td', {}, h('span', move.proven ? 'tag proven' : 'tag', move.proven ? 'proven' : 'estimate')),
      move.network !== null &&
        h('td', 'number', `#${scores.indexOf(move.network) + 1} `, h('span', 'quiet', move.network.toFixed(2))),
      h('td', 'number', box),
    );
  }

  private async explain(): Promise<void> {
    fill(this.why);
    this.offer();
    const why = await this.tasks.why.show<Why>('explain', {
      fen: this.frame.fen,
      moves: this.compared,
      hasty: this.hasty,
    });
    if (!why) return;
    const back = button('Back to the position', () => this.offer(), 'small');
    fill(
      this.why,
      h('div', 'why', ...why.sentences.map(sentence => h('p', {}, sentence)), lines(this.board, why), back),
    );
  }

  private async map(toggle: HTMLButtonElement): Promise<void> {
    toggle.ariaPressed = String(showsMap);
    [this.legend, this.board.overlay].forEach(element => fill(element));
    this.tasks.map.cancel();
    const map = showsMap && (await this.tasks.map.show<Overlay>('map', { fen: this.frame.fen }));
    if (map) fill(this.legend, drawMap(this.board.overlay, map, this.frame.turn));
  }
}

export const explore: Screen = async (main, parts, screen) => {
  const fen = fenOf(parts) || FIRST_POSITION;
  const [board, body, title] = [new Board(screen), h('div'), h('h1', {}, 'Explore')];
  const open = async (text: string): Promise<void> =>
    go(exploreAt((await request<Frame>('position', { fen: text })).fen));
  const field = new Field(
    h('input', { ariaLabel: 'FEN', placeholder: 'A FEN or a lichess link', value: fen }),
    'Go',
    open,
  );
  fill(main, h('div', 'study', board.element, h('section', 'panel', title, field.element, body)));
  board.face(facing);
  screen.addEventListener('abort', () => (facing = board.ground.state.orientation));
  await field.attempt(async () => {
    const frame = await request<Frame>('position', { fen });
    const exploring = new AbortController();
    const edit = (): void => {
      exploring.abort();
      fill(board.overlay);
      title.textContent = 'Set up a position';
      const done = button('Done', () => field.element.requestSubmit(), 'primary');
      fill(
        body,
        setup(board, frame, text => (field.input.value = text)),
        row(done),
      );
    };
    title.textContent = `${capital(frame.turn)} to move`;
    fill(body, new Explorer(board, frame, AbortSignal.any([screen, exploring.signal]), edit).element);
  });
};
