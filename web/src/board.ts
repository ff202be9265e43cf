// A board with a line of positions to step through, and a way to make moves.

import { Chessground } from '@lichess-org/chessground';
import type { Api } from '@lichess-org/chessground/api';
import type { DrawShape } from '@lichess-org/chessground/draw';
import type { Key } from '@lichess-org/chessground/types';
import { button, fill, h } from './dom';
import { Field } from './field';
import type { Frame, Side } from './types';

const PROMOTIONS = [
  ['q', 'queen'],
  ['r', 'rook'],
  ['b', 'bishop'],
  ['n', 'knight'],
] as const;

export function arrow(uci: string | null | undefined, brush: 'green' | 'red' | 'blue'): DrawShape[] {
  return uci ? [{ orig: uci.slice(0, 2) as Key, dest: uci.slice(2, 4) as Key, brush }] : [];
}

export function circles(squares: string[], brush: 'green' | 'red'): DrawShape[] {
  return squares.map(square => ({ orig: square as Key, brush }));
}

export interface View {
  frames: Frame[];
  /** The last frame, unless given. */
  index?: number;
  /** Takes a move, as typed or in UCI notation, made in the last frame. Without it, no man can be moved. */
  play?: (text: string) => Promise<unknown>;
  shapes?: (index: number) => DrawShape[];
  onStep?: (index: number) => void;
}

export class Board {
  readonly element: HTMLElement;
  /** Lies over the squares, and turns with the board. */
  readonly overlay = h('div', 'overlay');
  readonly ground: Api;
  private readonly chooser = h('div', { className: 'promotion', hidden: true });
  private readonly field: Field;
  private readonly steps: HTMLButtonElement[];
  private view: View = { frames: [] };
  private index = 0;
  private isBusy = false;

  constructor(screen: AbortSignal) {
    const surface = h('div');
    const input = h('input', { ariaLabel: 'Your move', placeholder: 'Type a move' });
    const tool = (sign: string, name: string, act: () => void): HTMLButtonElement =>
      Object.assign(button(sign, act, 'tool'), { ariaLabel: name, title: name });
    this.steps = [
      tool('←', 'Previous move', () => this.step(this.index - 1)),
      tool('→', 'Next move', () => this.step(this.index + 1)),
    ];
    this.field = new Field(input, 'Play', async text => {
      await this.submit(text);
      input.value = '';
    });
    this.field.element.classList.add('idle');
    const tools = h(
      'div',
      'tools',
      this.field.element,
      ...this.steps,
      tool('⇅', 'Flip the board', () => this.flip()),
    );
    this.element = h('section', 'stage', h('div', 'board', surface, this.overlay, this.chooser), tools);
    this.ground = Chessground(surface, {
      fen: '8/8/8/8/8/8/8/8',
      animation: { enabled: !matchMedia('(prefers-reduced-motion: reduce)').matches },
      premovable: { enabled: false },
    });
    // The board's place on the page changes as the panels around it do.
    surface.addEventListener('pointerdown', () => this.ground.state.dom.bounds.clear(), { capture: true });
    document.addEventListener('keydown', event => this.onKey(event), { signal: screen });
    screen.addEventListener('abort', () => this.ground.destroy());
  }

  show(view: View): void {
    this.view = view;
    this.step(view.index ?? view.frames.length - 1);
  }

  face(side: Side): void {
    this.ground.set({ orientation: side });
    this.overlay.classList.toggle('turned', side === 'black');
  }

  step(wanted: number): void {
    const { frames, play, shapes, onStep } = this.view;
    this.index = Math.max(0, Math.min(wanted, frames.length - 1));
    const frame = frames[this.index];
    if (!frame) return;
    const canMove = !!play && this.index === frames.length - 1 && frame.legal.length > 0;
    const dests = new Map<Key, Key[]>();
    for (const uci of canMove ? frame.legal : []) {
      const from = uci.slice(0, 2) as Key;
      dests.set(from, [...(dests.get(from) ?? []), uci.slice(2, 4) as Key]);
    }
    this.chooser.hidden = true;
    this.ground.set({
      fen: frame.fen,
      turnColor: frame.turn,
      check: frame.check,
      lastMove: frame.uci ? [frame.uci.slice(0, 2) as Key, frame.uci.slice(2, 4) as Key] : undefined,
      draggable: { deleteOnDropOff: false },
      movable: {
        free: false,
        rookCastle: true,
        color: canMove ? frame.turn : undefined,
        dests,
        events: { after: (from, to) => this.moved(frame, from + to) },
      },
    });
    this.ground.setAutoShapes(shapes?.(this.index) ?? []);
    this.element.dataset.fen = frame.fen;
    this.field.element.classList.toggle('idle', !canMove);
    this.steps.forEach((step, place) => (step.disabled = this.index === (place ? frames.length - 1 : 0)));
    onStep?.(this.index);
  }

  private flip(): void {
    this.face(this.ground.state.orientation === 'white' ? 'black' : 'white');
  }

  private onKey(event: KeyboardEvent): void {
    const target = event.target as HTMLInputElement;
    const isTyping = target.matches('input, textarea, select') && (target !== this.field.input || target.value !== '');
    const places: Record<string, number> = {
      ArrowLeft: this.index - 1,
      ArrowRight: this.index + 1,
      Home: 0,
      End: Infinity,
    };
    const place = places[event.key];
    if (isTyping || event.altKey || event.metaKey || event.ctrlKey || place === undefined) return;
    if (this.view.frames.length < 2) return;
    event.preventDefault();
    this.step(place);
  }

  private moved(frame: Frame, uci: string): void {
    const send = (move: string): void => void this.field.attempt(() => this.submit(move));
    if (frame.legal.includes(uci)) return send(uci);
    const choices = PROMOTIONS.map(([letter, role]) => {
      const piece = document.createElement('piece');
      piece.className = `${role} ${frame.turn}`;
      return h(
        'button',
        { type: 'button', ariaLabel: `Promote to a ${role}`, onclick: () => send(uci + letter) },
        piece,
      );
    });
    fill(
      this.chooser,
      h('div', 'cg-wrap', ...choices),
      button('Cancel', () => this.step(this.index)),
    );
    this.chooser.hidden = false;
    choices[0]?.focus();
  }

  private async submit(text: string): Promise<void> {
    const view = this.view;
    if (!view.play || this.index !== view.frames.length - 1) throw new Error('no move can be made here');
    if (this.isBusy) throw new Error('Torres is still thinking about the last move');
    this.isBusy = this.chooser.hidden = true;
    try {
      await view.play(text.trim());
    } finally {
      this.isBusy = false;
      // A move that led to nothing goes back.
      if (this.view === view) this.step(this.index);
    }
  }
}
