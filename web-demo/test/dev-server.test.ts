import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createServer } from 'vite';
import { ROOT } from '../../tools/shell.ts';
import { Card } from './support/card.ts';
import { openDemoForEachTest, type Server, session } from './support/session.ts';

async function startDevServer(): Promise<Server> {
  // A change to a watched file would reload the page during the test.
  const options = { host: '127.0.0.1', port: 0, watch: { ignored: () => true } };
  const server = await createServer({ root: join(ROOT, 'web-demo'), logLevel: 'error', server: options });
  await server.listen();
  return { url: server.resolvedUrls?.local[0] ?? '', close: () => server.close() };
}

openDemoForEachTest({ startServer: startDevServer });

test('the dev server serves the Workers, their models and the manual', async () => {
  const readCard = new Card('Read text');
  await readCard.setControls({ 'Or type a text': 'Served' });
  assert.equal(await readCard.root.locator('.page-text').innerText(), 'Served');
  for (const [cardName, buttonName] of Object.entries({ Faces: 'Find faces', Sound: 'Find speech' })) {
    const card = new Card(cardName);
    await card.clickControl(buttonName);
    assert.match(await card.status.innerText(), /Found [12]/);
  }

  await session.page.getByRole('link', { name: 'Manual', exact: true }).click();
  await session.page.getByRole('link', { name: 'Getting started' }).first().waitFor();
});
