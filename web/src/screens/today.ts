// The first page: what is due, and how each ending is going.

import { request } from '../api';
import { counted, download, fileButton, fill, h, link, row, button } from '../dom';
import { freshAt, lessonAt, type Screen } from '../routes';
import { messageOf } from '../task';
import type { Overview, Rating } from '../types';

export const RATINGS: Record<Rating, string> = { passed: 'Clean', helped: 'With help', failed: 'With a mistake' };

export function dot(rating: Rating | null): HTMLElement {
  const title = rating ? RATINGS[rating] : 'Not tried';
  return h('span', { className: `dot ${rating ?? ''}`, title, role: 'img', ariaLabel: title });
}

export function whenNext({ later, next_in }: Overview): string {
  if (next_in === null) return 'Your mistakes from drills and reviews will come back here.';
  const [minutes, hours, days] = [60, 3600, 86400].map(unit => Math.max(1, Math.round(next_in / unit))) as [
    number,
    number,
    number,
  ];
  const wait = minutes < 60 ? counted(minutes, 'minute') : hours < 24 ? counted(hours, 'hour') : counted(days, 'day');
  return `${counted(later, 'mistake')} will come back, the first in ${wait}.`;
}

function dueCard(overview: Overview): HTMLElement {
  const count = overview.due.length;
  return h(
    'section',
    'card',
    h('h2', {}, 'Your mistakes'),
    h('p', 'figure', count ? `${count} due` : 'Nothing due'),
    h('p', 'quiet', count ? 'Put each right, and it comes back later and later.' : whenNext(overview)),
    count ? link('Put them right', '#/mistakes', 'button primary') : link('Review a game', '#/review'),
  );
}

function courseCard({ lessons }: Overview): HTMLElement {
  const left = lessons.filter(lesson => lesson.rating !== 'passed');
  const next = left[0];
  return h(
    'section',
    'card',
    h('h2', {}, 'The course'),
    h('p', 'figure', `${lessons.length - left.length} of ${lessons.length}`),
    h('p', 'quiet', next ? `Next: ${next.title}.` : 'You have played every lesson cleanly.'),
    next ? link('Go on', lessonAt(next.id), 'button primary') : link('Drill fresh positions', '#/practise'),
  );
}

function endingsCard({ endings }: Overview): HTMLElement {
  const share = (ratings: Rating[]): number => ratings.filter(rating => rating === 'passed').length / ratings.length;
  const weakestFirst = Object.entries(endings).sort(([, a], [, b]) => share(a) - share(b));
  const rows = weakestFirst.map(([ending, ratings]) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, ending.replace('v', ' v ')),
      h('td', {}, ...ratings.map(dot)),
      h('td', 'number', `${Math.round(100 * share(ratings))}% clean`),
    ),
  );
  const empty = h(
    'p',
    'quiet',
    'Play a lesson or ',
    link('a fresh position', freshAt('KRvK', 'win', 'easy'), ''),
    ', and it shows here.',
  );
  const key = h('p', 'quiet', 'Your men come first. The dots are your last ten drills.');
  return h(
    'section',
    'card wide',
    h('h2', {}, 'Your endings'),
    ...(rows.length ? [h('table', 'endings', h('tbody', {}, ...rows)), key] : [empty]),
  );
}

export const today: Screen = async main => {
  const status = h('p', { role: 'status' });
  const attempt = (work: () => Promise<void>): Promise<void> =>
    work().catch(error => void Object.assign(status, { className: 'error', textContent: messageOf(error) }));
  const save = async (): Promise<void> => download('torres-practice.json', JSON.stringify(await request('records')));
  const load = async (file: File): Promise<void> => {
    const added = await request<number>('records', file);
    Object.assign(status, { className: 'quiet', textContent: `Imported ${counted(added, 'new record')}.` });
    await draw();
  };
  const records = row(
    button('Export records', () => attempt(save)),
    fileButton('Import records', file => attempt(() => load(file))),
  );

  async function draw(): Promise<void> {
    const overview = await request<Overview>('overview');
    fill(
      main,
      h('h1', {}, 'Today'),
      h('div', 'cards', dueCard(overview), courseCard(overview), endingsCard(overview)),
      records,
      status,
    );
  }

  await draw();
};
