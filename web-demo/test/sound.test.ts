import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Card, getPixels } from './support/card.ts';
import { createToneWav, TEXT_FILE } from './support/files.ts';
import { openDemoForEachTest, session } from './support/session.ts';

openDemoForEachTest({ chromiumArgs: ['--use-fake-device-for-media-stream'] });

/** The band whose pixel in the middle frame is brightest, and that pixel's green level, which rises with dB. */
async function findLoudestBand(card: Card) {
  const { data, width, height } = await getPixels(card.getFigure('Mel spectrogram'));
  const levels = Array.from({ length: height }, (_, band) => data[4 * (band * width + (width >> 1)) + 1]);
  return { band: levels.indexOf(Math.max(...levels)), level: Math.max(...levels) };
}

test('marks the sample’s two sentences over a spectrogram with axes', async () => {
  const card = new Card('Sound');
  await card.clickControl('Find speech');
  assert.match(await card.status.innerText(), /Found 2 speech segments/);
  assert.equal(await card.root.getByRole('list', { name: 'Speech segments' }).getByRole('listitem').count(), 2);
  assert.match(await card.getFigure('Mel spectrogram').innerText(), /1 kHz.*4 kHz.*0 s.*6 s.*−90 dB.*0 dB/s);

  await card.clickControl('512');
  await card.setControls({ 'Frame step': 256, 'Mel bands': 40, 'Frames at, %': 100 });
  assert.equal(await card.getNote('Mel spectrogram'), 'float32 [40, 429]');
  assert.equal(await card.getFigure('Frames').locator('.axis').last().textContent(), 'frame 428');
});

test('keeps the right channel of a stereo file, and draws near silence dark', async () => {
  const card = new Card('Sound');
  await card.uploadFile(createToneWav('right-only.wav', [0, 0.8]));
  assert.equal(await card.status.innerText(), '1 s, 2 channels. Found 0 speech segments.');
  const loud = await findLoudestBand(card);
  assert.equal(loud.band, 26);
  assert.ok(loud.level > 160);
  const tick = await card.root.getByText('1 kHz').boundingBox();
  const plot = await card.root.getByRole('img', { name: 'Mel spectrogram' }).boundingBox();
  assert.ok(tick && plot);
  assert.equal(Math.floor((80 * (plot.y + plot.height - tick.y - tick.height / 2)) / plot.height), loud.band);

  await card.uploadFile(createToneWav('quiet.wav', [1e-4]));
  assert.ok((await findLoudestBand(card)).level < 25);
});

test('explains an unreadable or too short sound', async () => {
  const card = new Card('Sound');
  await card.uploadFile(TEXT_FILE);
  assert.match(await card.alert.innerText(), /^“<b>notes.txt” is not a sound/);
  await card.uploadFile(createToneWav('short.wav', [0.5], 0.02));
  assert.match(await card.alert.innerText(), /Lower Frame width/);
  await card.clickControl('256');
  assert.equal(await card.getNote('Mel spectrogram'), 'float32 [80, 1]');
});

test('records from the microphone', async () => {
  const card = new Card('Sound');
  await session.page.context().grantPermissions(['microphone']);
  await card.getButton('Use the microphone').click();
  await card.root
    .locator('.status-bar small')
    .getByText(/^[1-9]\d* s$/)
    .waitFor();
  await card.clickControl('Stop the microphone');
  assert.equal(await card.getInputName(), 'Microphone');
  assert.match(await card.status.innerText(), /^[\d.]+ s, \d channels?\. Found/);
  // The fake microphone beeps.
  const { data } = await getPixels(card.getFigure('Mel spectrogram'));
  assert.ok(data.some((level, index) => index % 4 === 0 && level > 100));
});
