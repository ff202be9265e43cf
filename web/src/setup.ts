// Sets up a position. The server says whether it is legal.

import type { Key, Role } from '@lichess-org/chessground/types';
import type { Board } from './board';
import { button, h, row, select } from './dom';
import type { Frame, Side } from './types';

const ROLES: Role[] = ['king', 'queen', 'rook', 'bishop', 'knight', 'pawn'];

export function setup(board: Board, start: Frame, changed: (fen: string) => void): HTMLElement {
  const { ground } = board;
  const turn = select('Side to move', [
    ['w', 'White to move'],
    ['b', 'Black to move'],
  ]);
  turn.value = start.turn.charAt(0);
  const report = (): void => changed(`${ground.getFen()} ${turn.value}`);
  let held: { color: Side; role: Role } | undefined;
  const place = (square: Key): void => {
    if (!held) return;
    const there = ground.state.pieces.get(square);
    ground.setPieces(new Map([[square, there?.role === held.role && there.color === held.color ? undefined : held]]));
    ground.selectSquare(null);
    report();
  };
  const choices: HTMLButtonElement[] = [];
  for (const color of ['white', 'black'] as const) {
    for (const role of ROLES) {
      const piece = document.createElement('piece');
      piece.className = `${role} ${color}`;
      const choice = h('button', { type: 'button', ariaLabel: `${color} ${role}`, ariaPressed: 'false' }, piece);
      choice.onclick = () => {
        held = choice.ariaPressed === 'true' ? undefined : { color, role };
        choices.forEach(other => (other.ariaPressed = String(other === choice && !!held)));
        ground.set({ movable: { color: held ? undefined : 'both' } });
      };
      choices.push(choice);
    }
  }
  board.show({ frames: [{ ...start, uci: null, check: false }] });
  ground.set({
    movable: { free: true, color: 'both', rookCastle: false, events: { after: report } },
    autoCastle: false,
    draggable: { deleteOnDropOff: true },
    events: { select: place, change: report },
  });
  turn.onchange = report;
  const reset = (fen: string) => (): void => (ground.set({ fen }), report());
  return h(
    'div',
    'setup',
    h(
      'p',
      'quiet',
      'Pick a man and click squares to add or remove it. With none picked, drag men about, or off the board.',
    ),
    h('div', 'palette cg-wrap', ...choices),
    row(turn, button('Only kings', reset('4k3/8/8/8/8/8/8/4K3'))),
  );
}
