import assert from 'node:assert/strict';
import { scenario } from './harness.js';

scenario('moves are listed and compared, a position has a link, and Back works', async user => {
  await user.open('explore');
  await user.sees('mates in 15');
  await user.sees('Network');
  await user.page.getByLabel('Compare Rb2').check();
  await user.sees('Rb2 takes 17.');
  await user.press('Rb2');
  await user.boardIs('8/8/3k4/8/8/8/1R6/K7 b');
  await user.page.reload();
  await user.sees('Black to move');
  await user.press('Flip the board');
  await user.click('d6', 'd5');
  await user.boardIs('8/8/8/3k4');
  await user.page.goBack();
  await user.page.goBack();
  await user.boardIs('8/8/3k4/8/8/8/8/KR6 w');
});

scenario('a position is set up, and its map lies over the board', async user => {
  await user.open('explore');
  await user.press('Set up');
  await user.press('Only kings');
  await user.press('white pawn');
  await user.click('e2');
  await user.press('Done');
  await user.boardIs('4k3/8/8/8/8/8/4P3/4K3 w');
  await user.press('Map');
  await user.sees('key square');
  assert.ok((await user.page.locator('.overlay .key').count()) >= 3);
  await user.page.getByLabel('FEN').fill('8/8/8 w');
  await user.press('Go');
  await user.sees('Cannot use the FEN');
  assert.equal(await user.page.getByLabel('FEN').inputValue(), '8/8/8 w');
});

scenario('a long solve shows progress, holds nothing up, and can be stopped', async user => {
  await user.open('explore/8/8/3k4/3p4/8/2P5/1P6/3K4_w');
  await user.sees(/Solving the/);
  const other = await user.page.context().newPage();
  await other.goto(`${user.server.address}#/explore/8/8/3k4/8/8/3r4/8/KQ6_w`);
  await other.getByText('proven').first().waitFor();
  await user.page.bringToFront();
  await user.press('Stop');
  await user.sees('You stopped the solve');
  await user.page.locator('.tag', { hasText: 'estimate' }).first().waitFor();
});
