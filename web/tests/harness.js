// Runs the real binary, named by TORRES, and a real Chromium, named by CHROMIUM.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';

const TORRES = process.env.TORRES ?? join(import.meta.dirname, '../../target/release/torres');
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
after(() => browser.close());

export class Server {
  static async start(folder) {
    const flags = [
      'serve',
      '--port',
      '0',
      '--no-open',
      '--data',
      join(folder, 'data'),
      '--cache',
      join(folder, 'cache'),
    ];
    const child = spawn(TORRES, flags, { stdio: ['ignore', 'pipe', 'inherit'] });
    const [printed] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
    return Object.assign(new Server(), { child, folder, address: String(printed).match(/http:\S+/)[0] });
  }

  async kill() {
    if (this.child.kill('SIGKILL')) await once(this.child, 'exit');
  }
}

export class User {
  constructor(page, server) {
    Object.assign(this, { page, server });
  }

  open(hash) {
    return this.page.goto(`${this.server.address}#/${hash}`);
  }

  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  press(name) {
    const exact = typeof name === 'string';
    return this.page
      .getByRole('button', { name, exact })
      .or(this.page.getByRole('link', { name, exact }))
      .first()
      .click();
  }

  async type(move) {
    await this.page.locator('.tools .field:not(.idle)').waitFor();
    await this.page.getByLabel('Your move').fill(move);
    await this.page.keyboard.press('Enter');
  }

  async spot(square) {
    const board = this.page.locator('.board > .cg-wrap');
    await board.scrollIntoViewIfNeeded();
    const { x, y, width } = await board.boundingBox();
    const isTurned = (await board.getAttribute('class')).includes('orientation-black');
    const [file, rank] = [square.charCodeAt(0) - 97, 8 - Number(square[1])].map(step => (isTurned ? 7 - step : step));
    return [x + (width * (file + 0.5)) / 8, y + (width * (rank + 0.5)) / 8];
  }

  async click(...squares) {
    for (const square of squares) await this.page.mouse.click(...(await this.spot(square)));
  }

  async drag(from, to) {
    await this.page.mouse.move(...(await this.spot(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.spot(to)), { steps: 5 });
    await this.page.mouse.up();
  }

  /** Waits until the board's FEN starts with this. */
  boardIs(start) {
    return this.page.locator(`.stage[data-fen^="${start}"]`).waitFor();
  }

  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.press(name)]);
    return download.path();
  }
}

/** A test with a server of its own. It fails on any error of the page, and any request that leaves the server. */
export function scenario(name, play, options = {}) {
  test(name, async () => {
    const folder = mkdtempSync(join(tmpdir(), 'torres-'));
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
    context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
    const [user, faults] = [new User(await context.newPage(), await Server.start(folder)), []];
    user.page.on('pageerror', error => faults.push(error.message));
    user.page.on('console', message => /Content Security/.test(message.text()) && faults.push(message.text()));
    user.page.on(
      'request',
      request => /^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(request.url()) || faults.push(request.url()),
    );
    try {
      await play(user);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      await user.server.kill();
      rmSync(folder, { recursive: true });
    }
  });
}
