import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { scenario } from './harness.js';

const NAME = '<img src=x onerror=alert(1)>';
const GAMES = `[White "Other"]\n\n1. d4 *\n\n[White "${NAME}"]\n[Black "Me"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n`;

scenario('a game is reviewed, its mistake is tried again, and it is downloaded', async user => {
  await user.open('review');
  await user.page.getByLabel('PGN').fill(GAMES);
  await user.press('Load');
  await user.page.getByRole('listitem').filter({ hasText: NAME }).getByRole('button', { name: 'As Black' }).click();
  await user.press('3... Nf6??');
  await user.sees('Nf6 ignores the threat of mate');
  assert.equal(await user.page.locator('img').count(), 0);
  assert.equal(await user.page.locator('.graph circle.blunder').count(), 1);
  await user.page.keyboard.press('ArrowRight');
  await user.boardIs('r1bqkb1r/pppp1Qpp');
  await user.page.keyboard.press('ArrowLeft');
  await user.press('Try it again');
  await user.type('a6');
  await user.sees('Not 3... a6.');
  await user.press('Try again');
  await user.click('g7', 'g6');
  await user.sees(/g6 is (right|good enough)/);
  assert.match(readFileSync(await user.download('Download PGN'), 'utf8'), /Nf6 \$4[^]*Accuracy: Black/);
  await user.press('Today');
  await user.sees('1 due');
});

scenario('a dropped file is read, and a bad game gets its message with the text kept', async user => {
  await user.open('review');
  await user.page.getByLabel('PGN').fill('1. e4 e4 *');
  await user.press('Load');
  await user.sees("line 1: the move 'e4' is illegal");
  assert.equal(await user.page.getByLabel('PGN').inputValue(), '1. e4 e4 *');
  const dataTransfer = await user.page.evaluateHandle(text => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([`\ufeff${text.replaceAll('\n', '\r\n')}`], 'games.pgn'));
    return transfer;
  }, GAMES);
  await user.page.dispatchEvent('main', 'drop', { dataTransfer });
  await user.sees(`${NAME} – Me`);
});
