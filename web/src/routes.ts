// The addresses of the screens. Everything is after the `#`, so the server has one page.

export type Screen = (main: HTMLElement, parts: string[], screen: AbortSignal) => Promise<void> | void;

/** As lichess writes a FEN in a link. */
const packed = (fen: string): string => encodeURI(fen.trim().replace(/\s+/g, '_'));

export const fenOf = (parts: string[]): string => parts.join('/').replaceAll('_', ' ');
export const exploreAt = (fen: string): string => `#/explore/${packed(fen)}`;
export const drillAt = (fen: string): string => `#/practise/position/${packed(fen)}`;
export const lessonAt = (id: string): string => `#/practise/lesson/${id}`;
export const freshAt = (ending: string, goal: string, difficulty: string): string =>
  `#/practise/fresh/${encodeURIComponent(ending)}/${goal}/${difficulty}`;

/** Also draws the screen anew if it is at that address already. */
export function go(address: string): void {
  if (location.hash === address) dispatchEvent(new HashChangeEvent('hashchange'));
  else location.hash = address;
}
