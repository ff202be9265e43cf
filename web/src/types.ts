// The shapes that `src/web/api` sends.

export type Side = 'white' | 'black';
export type Goal = 'win' | 'draw';
export type Rating = 'failed' | 'helped' | 'passed';

export interface Frame {
  fen: string;
  turn: Side;
  check: boolean;
  legal: string[];
  uci: string | null;
  name: string | null;
}

export interface Why {
  sentences: string[];
  comment: string | null;
  wrong: string | null;
  squares: string[];
  best: Frame[];
  other: Frame[] | null;
  defences: Frame[][];
}

export interface Lesson {
  id: string;
  chapter: string;
  title: string;
  goal: Goal;
  method: string;
  rating: Rating | null;
}

export interface Card {
  fen: string;
  played: string;
  source: string;
}

export interface Overview {
  lessons: Lesson[];
  due: Card[];
  later: number;
  next_in: number | null;
  endings: Record<string, Rating[]>;
}

export interface Retried {
  good: boolean;
  frame: Frame;
  why: Why;
}

export interface Overlay {
  results: [string, string][];
  keys: string[];
  groups: [string[], string[]][];
  open: string | null;
}

export interface JudgedMove {
  ply: number;
  chances: number | null;
  evaluation: string | null;
  mark: string | null;
  why: Why | null;
}

export interface Progress {
  done: number;
  text: string;
}
