// The lessons, and the forms for a fresh position or one's own.

import { request } from '../api';
import { fill, h, select } from '../dom';
import { Field } from '../field';
import { drillAt, freshAt, go, lessonAt, type Screen } from '../routes';
import { Task } from '../task';
import type { Frame, Lesson, Overview } from '../types';
import { dot } from './today';

const ENDINGS = [
  'KQvK',
  'KRvK',
  'KBBvK',
  'KBNvK',
  'KPvK',
  'KPvKP',
  'KRvKP',
  'KQvKP',
  'KQvKR',
  'KRvKB',
  'KRvKN',
  'KBPvKB',
  'KRPvKR',
];

function chapter(name: string, lessons: Lesson[]): HTMLElement {
  const items = lessons.map(({ id, title, goal, rating }) =>
    h('li', {}, h('a', { href: lessonAt(id) }, dot(rating), h('span', {}, title), h('span', 'tag', goal))),
  );
  return h('section', 'card', h('h2', {}, name), h('ul', 'lessons', ...items));
}

function freshCard(screen: AbortSignal): HTMLElement {
  const input = h('input', { ariaLabel: 'Ending', value: 'KRvK', size: 8 });
  input.setAttribute('list', 'endings');
  const goal = select('Goal', [
    ['win', 'Win it'],
    ['draw', 'Defend it'],
  ]);
  const difficulty = select('Difficulty', [
    ['easy', 'Easy'],
    ['medium', 'Medium'],
    ['hard', 'Hard'],
  ]);
  const task = new Task(screen);
  // It is tried here, so that a refusal shows beside the field.
  const start = async (ending: string): Promise<void> => {
    const found = await task.run('drill/start', { ending, goal: goal.value, difficulty: difficulty.value });
    if (found) go(freshAt(ending.trim(), goal.value, difficulty.value));
  };
  const known = h('datalist', { id: 'endings' }, ...ENDINGS.map(value => h('option', { value })));
  const field = new Field(input, 'Drill', start, goal, difficulty);
  const help = h('p', 'quiet', 'Any ending of up to five men, the attacker first.');
  return h('section', 'card', h('h2', {}, 'Fresh positions'), help, field.element, known, task.element);
}

function ownCard(screen: AbortSignal): HTMLElement {
  const task = new Task(screen);
  const field = new Field(
    h('input', { ariaLabel: 'FEN', placeholder: 'A FEN or a lichess link' }),
    'Play it',
    async fen => {
      const { fen: clean } = await request<Frame>('position', { fen });
      if (await task.run('drill/start', { fen: clean })) go(drillAt(clean));
    },
  );
  const help = h('p', 'quiet', 'Torres proves the result, and you have to keep it.');
  return h('section', 'card', h('h2', {}, 'Your own position'), help, field.element, task.element);
}

export const course: Screen = async (main, _, screen) => {
  const { lessons } = await request<Overview>('overview');
  const names = [...new Set(lessons.map(lesson => lesson.chapter))];
  const chapters = names.map(name =>
    chapter(
      name,
      lessons.filter(lesson => lesson.chapter === name),
    ),
  );
  fill(
    main,
    h('h1', {}, 'Practise'),
    h('div', 'cards', freshCard(screen), ownCard(screen)),
    h('div', 'cards chapters', ...chapters),
  );
};
