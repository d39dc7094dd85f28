import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Locator } from 'playwright-core';
import { Card } from './support/card.ts';
import { renderText } from './support/files.ts';
import { openDemoForEachTest, session } from './support/session.ts';

openDemoForEachTest();

/** Whether `locator` is in the viewport, with nothing on top of its centre. */
function isInView(locator: Locator): Promise<boolean> {
  return locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

test('opens with every panel drawn, the install command and a link to the manual', async () => {
  const { page } = session;
  const titles = ['Read text', 'Faces', 'Sound', 'Pool', 'Quantize', 'Windows', 'Fill and pad', 'Benchmark'];
  assert.deepEqual(await page.locator('section:has(figure) h2').allTextContents(), titles);
  assert.equal((await page.locator('[role=alert]').allTextContents()).join(''), '');
  assert.match(await page.locator('.install code').innerText(), /^npm install \.\/tensorlane-[\d.]+\.tgz$/);
  assert.ok(await isInView(new Card('Read text').getButton('Read this page')));
  assert.equal(await page.getByRole('link', { name: 'Manual', exact: true }).getAttribute('href'), 'manual/');
});

for (const viewport of [
  { width: 1280, height: 800 },
  { width: 360, height: 700 },
]) {
  test(`at ${viewport.width} × ${viewport.height}, each control is in view with its status and result`, async () => {
    await session.page.setViewportSize(viewport);
    for (const card of await session.page.locator('.card:has(.stage > *):has(.controls input)').all()) {
      await card.evaluate((element) => element.scrollIntoView());
      for (const control of await card.locator('.controls :is(input, textarea, button):visible').all()) {
        await control.evaluate((element) => element.scrollIntoView({ block: 'nearest' }));
        const label = await control.evaluate((element) => element.outerHTML);
        for (const locator of [control, card.locator('.status-bar'), card.locator('.stage')]) {
          assert.ok(await isInView(locator), `${locator} for ${label}`);
        }
      }
    }
    const overflowingElements = await session.page
      .locator('html, .card, .controls, .results, .stage, .details')
      .evaluateAll((elements) => elements.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.className));
    assert.deepEqual(overflowingElements, []);
  });
}

test('a slow file shows its name and progress, and does not replace a later one', async () => {
  const card = new Card('Pool');
  const slowDecode = await session.page.evaluateHandle(() => {
    const { decode } = HTMLImageElement.prototype;
    const gate = Promise.withResolvers<void>();
    HTMLImageElement.prototype.decode = function () {
      HTMLImageElement.prototype.decode = decode;
      return decode.call(this).then(() => gate.promise);
    };
    return gate;
  });
  await card.startUpload(await renderText('slow.png', [], { width: 100, height: 100 }));
  await card.root.getByRole('progressbar').waitFor();
  assert.equal(await card.status.innerText(), 'Opening slow.png…');
  assert.ok(await card.isStale());

  await card.uploadFile(await renderText('fast.png', [], { width: 60, height: 40 }));
  await slowDecode.evaluate((gate) => gate.resolve());
  await card.setControls({ Stride: 1 });
  assert.equal(await card.getInputName(), 'fast.png');
  assert.equal(await card.getNote('Image'), 'float32 [1, 40, 60, 3]');

  await card.clickControl('Sample');
  assert.equal(await card.getNote('Image'), 'float32 [1, 300, 480, 3]');
});

test('offers a retry when a sample fails to download', async () => {
  await session.page.context().route('**/*.flac', (route) => route.abort(), { times: 1 });
  await session.page.reload();
  const card = new Card('Sound');
  await card.waitUntilIdle();
  assert.match(await card.alert.innerText(), /^The sample could not be downloaded/);
  await card.getButton('Retry').click();
  await card.getFigure('Mel spectrogram').waitFor();
});

test('follows the colour scheme', async () => {
  for (const colorScheme of ['light', 'dark'] as const) {
    await session.page.emulateMedia({ colorScheme });
    const [background, foreground] = await session.page.evaluate(() => {
      const { backgroundColor, color } = getComputedStyle(document.body);
      return [backgroundColor, color].map((rgb) => Number(rgb.match(/\d+/)));
    });
    assert.ok((colorScheme === 'light' ? background - foreground : foreground - background) > 180);
  }
});

test('a control keeps the keyboard focus while the result, code and times update', async () => {
  const card = new Card('Pool');
  await card.root.locator('summary').press('Enter');
  await card.root.getByRole('radio', { name: 'max' }).focus();
  for (const key of ['ArrowRight', 'Tab', 'Tab', 'ArrowRight']) await session.page.keyboard.press(key);
  await card.root
    .locator('.times')
    .getByText(/^averagePool [\d.]+ [µm]?s$/)
    .waitFor();
  assert.match(await card.root.locator('pre').innerText(), /op: 'average',\s+kernel: 3,\s+stride: 3,/);
  assert.equal(await card.root.locator(':focus').getAttribute('aria-label'), 'Stride');
});
