// White's winning chances through a game.

import type { JudgedMove } from './types';

const [WIDTH, HEIGHT] = [400, 80];
export const MARKS: Record<string, string> = { '??': 'blunder', '?': 'mistake', '?!': 'inaccuracy' };

function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  return element;
}

export class Graph {
  readonly element = shape('svg', {
    class: 'graph',
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: 'img',
    'aria-label': 'Winning chances',
  });
  private readonly cursor = shape('line', { class: 'cursor', y2: HEIGHT });

  constructor(
    private readonly plies: number,
    onPick: (ply: number) => void,
  ) {
    this.element.onclick = event => {
      const { left, width } = this.element.getBoundingClientRect();
      onPick(Math.round((plies * (event.clientX - left)) / width));
    };
  }

  private x(ply: number): number {
    return (WIDTH * ply) / this.plies;
  }

  draw(moves: JudgedMove[]): void {
    const y = (move: JudgedMove | undefined): number => (HEIGHT / 2) * (1 - 0.92 * (move?.chances ?? 0));
    const points = [`0,${HEIGHT}`, `0,${y(moves[0])}`, ...moves.map(move => `${this.x(move.ply)},${y(move)}`)];
    const marked = moves.filter(move => move.mark);
    this.element.replaceChildren(
      shape('rect', { class: 'black', width: this.x(moves.length), height: HEIGHT }),
      shape('polygon', { class: 'white', points: [...points, `${this.x(moves.length)},${HEIGHT}`].join(' ') }),
      shape('line', { class: 'level', x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
      this.cursor,
      ...marked.map(move =>
        shape('circle', { class: MARKS[move.mark ?? ''] ?? '', cx: this.x(move.ply), cy: y(move), r: 3.5 }),
      ),
    );
  }

  point(ply: number): void {
    ['x1', 'x2'].forEach(name => this.cursor.setAttribute(name, String(this.x(ply))));
  }
}
