import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Card, getPixels } from './support/card.ts';
import { addExifOrientation, createSvg, MARKUP, renderText, TEXT_FILE } from './support/files.ts';
import { SAMPLE_ROWS } from './support/sample-text.ts';
import { delayResponses, openDemoForEachTest, session } from './support/session.ts';

const TYPED_TEXT = 'Or type a text';
const SHORT_LINES = [
  ...['123', '555-0100', '7', '42', '2027', '1000', '3.14', '$9.99', '50%', '12:30', '#8812', 'A1', 'B-52', 'x = 5'],
  ...['Hi', 'OK', 'No', 'yes', 'cat', 'Hello', 'STOP', 'Exit 9', 'test', 'abc', 'Room 101', 'a@b.com', 'Wi-Fi'],
  ...['Thank you!', 'Why?', '<b>bold</b>'],
];

openDemoForEachTest({ keepsPage: true });

function getRows(card: Card): Promise<string[]> {
  return card.root.locator('.page-text p').allTextContents();
}

async function getTranscripts(card: Card) {
  await card.waitUntilIdle();
  const [greedy, beam] = await card.root.locator('output').allTextContents();
  return { greedy, beam };
}

test('reads the sample on request, with a box on each line and the text in reading order', async () => {
  const card = new Card('Read text');
  assert.ok(!session.requestedUrls.some((url) => /\.(onnx|wasm)$/.test(url)));
  assert.match(await card.root.innerText(), /knows Simplified Chinese, English/);
  await card.clickControl('Read this page');
  assert.equal(await card.copyText('Copy text'), SAMPLE_ROWS.join('\n'));
  assert.deepEqual(await getRows(card), SAMPLE_ROWS);
  assert.equal(await card.root.locator('polygon').count(), 11);

  const lineCard = new Card('Selected line');
  await card.root.locator('polygon').nth(3).click();
  assert.deepEqual(await getTranscripts(lineCard), { greedy: '24.50', beam: '24.50' });
  await card.getButton('Postage').press('Enter');
  await lineCard.waitUntilIdle();
  const tokens = lineCard.root.locator('.tokens li');
  assert.equal((await tokens.locator('b').allTextContents()).join('').replaceAll('␣', ''), 'Postage');
  const classLabels = await lineCard.getFigure('Model output').locator('li').allTextContents();
  const { data, width } = await getPixels(lineCard.getFigure('Model output'));
  const frame = Number((await tokens.filter({ hasText: 'g' }).getAttribute('title'))?.match(/frames (\d+)/)?.[1]);
  const levels = classLabels.map((_, row) => data[4 * (row * width + frame) + 1]);
  assert.equal(classLabels[levels.indexOf(Math.max(...levels))], 'g');
});

test('reads 30 short typed lines, keeps markup as text, and wraps a long line without cutting it', async () => {
  const card = new Card('Read text');
  await card.setControls({ [TYPED_TEXT]: SHORT_LINES.join('\n') });
  // The model omits the spaces around an equals sign.
  assert.deepEqual(
    await getRows(card),
    SHORT_LINES.map((line) => line.replace(' = ', '=')),
  );
  assert.equal(await card.root.locator('.page-text b').count(), 0);

  const longText = `${'many more words '.repeat(13)}end`;
  await card.setControls({ [TYPED_TEXT]: longText });
  assert.equal((await getRows(card)).join(' '), longText);
});

test('reads loose, tight, multi-line, rotated and SVG images', async () => {
  const card = new Card('Read text');
  const lines = ['First of two lines', 'Second line 205'];
  const sideways = { width: 160, height: 340, degrees: -90 };
  const svgText = '<text x="60" y="60" font-family="Liberation Sans, Arial" font-size="24">Vector text</text>';
  const cases = [
    [await renderText('loose.png', ['Wide margins'], { width: 640, height: 400 }), ['Wide margins']],
    [await renderText('tight.png', ['Tight crop 17'], { width: 190, height: 34 }), ['Tight crop 17']],
    [await renderText('two-lines.png', lines), lines],
    [await renderText('upside-down.png', lines, { degrees: 180 }), lines],
    [await renderText('sideways.png', lines, sideways), lines],
    [createSvg('text.svg', 'viewBox="0 0 600 100"', svgText), ['Vector text']],
    [addExifOrientation(await renderText('exif.jpeg', lines, sideways), 6), lines],
  ] as const;
  for (const [file, expectedRows] of cases) {
    await card.uploadFile(file);
    assert.deepEqual(await getRows(card), expectedRows, file.name);
  }
  assert.equal(await card.getNote('Image'), '340 × 160');

  await card.uploadFile(await renderText('blank.png', []));
  assert.match(await card.status.innerText(), /No text was found/);
  await card.setControls({ [TYPED_TEXT]: 'Съешь же ещё этих булок' });
  assert.match(await card.status.innerText(), /Low confidence in 1/);
  assert.equal(await card.root.locator('.page-text .low-confidence').count(), 1);
});

test('hotwords and the allow-list correct a line, and do not apply to the next file', async () => {
  const [card, lineCard] = [new Card('Read text'), new Card('Selected line')];
  await lineCard.clickControl('Hotword');
  await card.waitUntilIdle();
  const blurred = await getTranscripts(lineCard);
  assert.equal(blurred.beam, 'Ship to Llanfyllin');
  assert.notEqual(blurred.greedy, blurred.beam);

  await lineCard.setControls({ Hotwords: `${MARKUP}ก` });
  assert.match(await lineCard.alert.innerText(), /^The model does not know “.”. Remove it from Hotwords.$/);
  assert.ok(await lineCard.isStale());

  await lineCard.clickControl('Digits');
  await card.waitUntilIdle();
  const { greedy, beam } = await getTranscripts(lineCard);
  assert.match(greedy, /[a-z]/i);
  assert.equal(beam, '40711058206');

  await card.uploadFile(await renderText('words.png', ['Only words']));
  assert.equal((await getTranscripts(lineCard)).beam, 'Only words');
  assert.equal(await lineCard.getControl('Allow only').inputValue(), '');
  assert.equal(await card.getControl('Blur').inputValue(), '0');

  const sharpPixels = await getPixels(card.getFigure('Image'));
  await card.setControls({ Blur: 1 });
  assert.equal(await card.getInputName(), 'words.png');
  assert.deepEqual(await getRows(card), ['Only words']);
  assert.ok(!sharpPixels.data.equals((await getPixels(card.getFigure('Image'))).data));
});

test('reads a dropped or pasted image, and rejects another kind of file', async () => {
  const card = new Card('Read text');
  await card.uploadFile(TEXT_FILE);
  assert.match(await card.alert.innerText(), /^“<b>notes.txt” is not an image/);

  const dataTransfer = await session.page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], 'dropped.png'));
      return transfer;
    },
    [...(await renderText('dropped.png', ['Dropped here'])).buffer],
  );
  await card.root.dispatchEvent('drop', { dataTransfer });
  await card.getButton('Dropped here').waitFor();

  await session.page.evaluate(
    (bytes) => {
      const blob = new Blob([Uint8Array.from(bytes)], { type: 'image/png' });
      return navigator.clipboard.write([new ClipboardItem({ 'image/png': blob })]);
    },
    [...(await renderText('pasted.png', ['Pasted image'])).buffer],
  );
  await session.page.keyboard.press('ControlOrMeta+V');
  await card.getButton('Pasted image').waitFor();
});

test('a download shows progress, can be cancelled and retried, and keeps the focus in the card', async () => {
  await session.page.reload();
  const card = new Card('Read text');
  const context = session.page.context();
  await context.route('**/*.onnx', (route) => route.abort());
  await card.setControls({ [TYPED_TEXT]: 'Second try' });
  assert.equal(await card.alert.innerText(), 'The download failed. Check your connection.');
  await context.unroute('**/*.onnx');

  const releaseResponses = await delayResponses('**/*.wasm');
  await card.getButton('Retry').press('Enter');
  await card.root.getByRole('progressbar').waitFor();
  assert.match(await card.status.innerText(), /^Downloading/);
  await session.page.keyboard.press('Enter');
  assert.equal(await card.status.innerText(), 'Stopped.');
  releaseResponses();
  await session.page.keyboard.press('Enter');
  await card.waitUntilIdle();
  assert.deepEqual(await getRows(card), ['Second try']);
  assert.equal(await card.root.locator(':focus').count(), 1);
});
