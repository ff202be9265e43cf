import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { scenario, Server } from './harness.js';

async function err(user) {
  await user.open('practise/lesson/opposition');
  await user.type('c3');
  await user.sees('c3 gives away the win.');
}

scenario('a mistake outlives a kill, and is put off once it is put right', async user => {
  await err(user);
  await user.server.kill();
  await user.press('Today');
  await user.sees('Torres does not answer.');
  user.server = await Server.start(user.server.folder);
  await user.open('');
  await user.press('Put them right');
  await user.sees('You played c3 here.');
  await user.type('Kc3');
  await user.sees('Kc3 is right.');
  await user.press('Next');
  await user.sees(/1 mistake will come back, the first in \d+ days?/);
});

scenario('records are exported, and imported elsewhere', async user => {
  await err(user);
  await user.press('Today');
  const file = await user.download('Export records');
  await user.server.kill();
  user.server = await Server.start(join(user.server.folder, 'elsewhere'));
  await user.open('');
  await user.sees('Nothing due');
  await user.page
    .getByLabel('Import records')
    .setInputFiles({ name: 'x.json', mimeType: 'text/plain', buffer: Buffer.from('[') });
  await user.sees('not an export');
  await user.page.getByLabel('Import records').setInputFiles(file);
  await user.sees('Imported 2 new records.');
  await user.sees('1 due');
});

scenario('a foreign host, a foreign page and an oversized request are refused', async user => {
  const api = `${user.server.address}api/`;
  const [response] = await once(request(`${api}records`, { headers: { host: 'elsewhere.example' } }).end(), 'response');
  assert.equal(response.resume().statusCode, 403);
  assert.equal((await fetch(`${api}position`, { method: 'POST', body: ' '.repeat(70_000) })).status, 413);
  // Another port is another origin.
  const site = createServer((_, answer) => answer.end('<p>Elsewhere</p>')).listen(0, '127.0.0.1');
  await once(site, 'listening');
  try {
    await user.page.goto(`http://127.0.0.1:${site.address().port}/`);
    const refusal = user.page.waitForResponse(`${api}records`);
    await user.page.evaluate(
      address => fetch(address, { method: 'POST', mode: 'no-cors', body: '{}' }).catch(() => {}),
      `${api}records`,
    );
    assert.equal((await refusal).status(), 403);
  } finally {
    site.close().closeAllConnections();
  }
});
