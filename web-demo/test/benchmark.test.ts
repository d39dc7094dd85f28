import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Card } from './support/card.ts';
import { delayResponses, openDemoForEachTest, session } from './support/session.ts';

openDemoForEachTest();

/** `text` is such as "12.5 ms". */
function parseMs(text: string): number {
  const [value, unit] = text.split(' ');
  return Number(value) * 1000 ** (['µs', 'ms', 's'].indexOf(unit) - 1);
}

test('shows download progress, stops, and reports the times that it draws', async () => {
  const card = new Card('Benchmark');
  assert.match(await card.root.innerText(), /shorter is better/);
  assert.doesNotMatch(await card.root.innerText(), /faster|\d [µm]s/);
  const releaseResponses = await delayResponses('**/*.wasm');
  await card.getButton('Start').click();
  await card.root.getByRole('progressbar').waitFor();
  assert.match(await card.root.locator('.status-bar').innerText(), /Downloading onnxruntime-web… 0 B of [\d.]+ MB/);
  const [worker] = session.page.workers();
  await Promise.all([worker?.waitForEvent('close'), card.clickControl('Stop')]);
  assert.equal(await card.status.innerText(), 'Stopped.');

  releaseResponses();
  await card.clickControl('Retry');
  assert.equal(await card.status.innerText(), 'Finished. All results agree.');
  const figures = await card.root.getByRole('figure').all();
  assert.equal(figures.length, 4);
  for (const figure of figures) {
    const times = (await figure.locator('.time-bars b').allTextContents()).map(parseMs);
    const widths = await figure.locator('.time-bars i').evaluateAll((bars) => bars.map((bar) => bar.style.width));
    assert.equal(times.filter((time) => time > 0).length, 4);
    // The tolerances cover the rounding of the displayed numbers.
    assert.ok(
      times.every((time, i) => Math.abs((100 * time) / Math.max(...times) - Number.parseFloat(widths[i])) < 1.1),
    );
    for (const [index, text] of (await figure.locator('.comparison b').allTextContents()).entries()) {
      const [, ratio = 1, direction] = /([\d.]+)× (\w+)/.exec(text) ?? [];
      const speedup = Math.min(times[2], times[3]) / times[index];
      assert.ok(Math.abs((direction === 'slower' ? 1 / speedup : speedup) / Number(ratio) - 1) < 0.07);
    }
  }
});

test('stops, and names the implementation, when a result disagrees', async () => {
  await session.page.context().route('**/worker-*.js', async (route) => {
    const script = await (await route.fetch()).text();
    await route.fulfill({ contentType: 'text/javascript', body: script.replace('*32+128', '*32+129') });
  });
  const card = new Card('Benchmark');
  await card.clickControl('Start');
  assert.match(await card.alert.innerText(), /^Quantize to uint8: plain JavaScript returned \d+ at index 0/);
});
