// Lays results, key squares and corresponding squares over a board.

import { capital, fill, h } from './dom';
import type { Overlay, Side } from './types';

const MOST_GROUPS = 26;

/** Returns the map's key. */
export function drawMap(layer: HTMLElement, map: Overlay, mover: Side): HTMLElement {
  const cells = new Map<string, HTMLElement>();
  for (const rank of '87654321') for (const file of 'abcdefgh') cells.set(file + rank, h('div'));
  map.results.forEach(([square, result]) => cells.get(square)?.classList.add(result));
  map.keys.forEach(square => cells.get(square)?.classList.add('key'));
  map.groups.slice(0, MOST_GROUPS).forEach((sides, place) =>
    sides.forEach((squares, side) => {
      squares.forEach(square =>
        cells.get(square)?.append(h('span', side ? 'for-black' : 'for-white', String(place + 1))),
      );
    }),
  );
  fill(layer, ...cells.values());
  const swatch = (kind: string, words: string): HTMLElement => h('span', {}, h('span', `swatch ${kind}`), words);
  return h(
    'div',
    'legend',
    h('p', {}, `${capital(mover)} to move, with the king on each square:`),
    h(
      'div',
      'row',
      swatch('win', 'wins'),
      swatch('draw', 'draws'),
      swatch('loss', 'loses'),
      map.keys.length > 0 && swatch('key', 'key square'),
    ),
    map.groups.length > 0 &&
      h('p', 'quiet', 'A white and a black number correspond: with the kings there, whoever moves is in zugzwang.'),
    map.open && h('p', 'quiet', `Squares with no colour may be unproven, as ${map.open}.`),
  );
}
