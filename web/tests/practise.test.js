import assert from 'node:assert/strict';
import { scenario } from './harness.js';

scenario('a lesson tells of a mistake at once, and offers a take-back and hints', async user => {
  await user.open('practise');
  await user.press(/Taking the opposition/);
  await user.sees('White to play and win.');
  await user.drag('c2', 'c3');
  await user.sees('c3 gives away the win.');
  await user.page.locator('.line .move').first().waitFor();
  await user.page.locator('.cg-shapes line').first().waitFor({ state: 'attached' });
  await user.press('Take it back');
  await user.press('Hint');
  await user.sees('The idea: opposition.');
  await user.press('Which man?');
  await user.sees('Move the king.');
  await user.click('b2', 'c3');
  await user.sees('The win is still there.');
  await user.press('Take back');
  await user.boardIs('8/8/8/2k5/8/8/1KP5/8 w');
});

scenario('a promotion is chosen, and a clean lesson counts', async user => {
  await user.open('practise/lesson/rook-not-queen');
  await user.sees('White to play and win.');
  await user.click('f7', 'f8');
  await user.press('Promote to a rook');
  await user.sees('Played cleanly.');
  await user.press('Today');
  await user.sees(/^1 of \d\d$/);
  await user.sees('100% clean');
});

scenario('a draw ends when it is plain', async user => {
  await user.open('practise');
  await user.page.getByLabel('FEN').fill('8/8/8/8/8/4p3/8/k3K3 w');
  await user.press('Play it');
  await user.sees('White to play and draw.');
  await user.type('Kd4');
  await user.sees("'Kd4' is illegal");
  assert.equal(await user.page.getByLabel('Your move').inputValue(), 'Kd4');
  await user.type('ke2');
  await user.sees('The draw is still there.');
  await user.type('Kxe3');
  await user.sees('The game is drawn.');
});

scenario(
  'fresh positions are drilled on a phone, and a bad ending is refused beside its field',
  async user => {
    await user.open('practise');
    await user.page.getByLabel('Ending').fill('KXvK');
    await user.press('Drill');
    await user.page.locator('.field .error', { hasText: 'KXvK' }).waitFor();
    await user.page.getByLabel('Ending').fill('kpk');
    await user.page.getByLabel('Goal').selectOption('draw');
    await user.press('Drill');
    await user.sees('to play and draw.');
    await user.sees('K v KP');
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 375);
  },
  { viewport: { width: 375, height: 700 } },
);
