import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { Card, getPixels } from './support/card.ts';
import { PORTRAIT, renderText } from './support/files.ts';
import { openDemoForEachTest, session } from './support/session.ts';

const directory = mkdtempSync(join(tmpdir(), 'tensorlane-camera-'));
const videoPath = join(directory, 'portrait.mjpeg');

openDemoForEachTest({
  chromiumArgs: ['--use-fake-device-for-media-stream', `--use-file-for-fake-video-capture=${videoPath}`],
});
after(() => rmSync(directory, { recursive: true }));

test('draws the box, keypoints and aligned crop of the sample and of a file, with each step’s time', async () => {
  const card = new Card('Faces');
  await card.clickControl('Find faces');
  assert.equal(await card.status.innerText(), 'Found 1 face.');
  const box = await card.root.locator('rect').evaluate((rect: SVGRectElement) => {
    const { x, y, width, height } = rect.getBBox();
    return { x, y, width, height };
  });
  const keypoints = await card.root
    .locator('circle')
    .evaluateAll((circles: SVGCircleElement[]) => circles.map(({ cx, cy }) => [cx.baseVal.value, cy.baseVal.value]));
  assert.equal(keypoints.length, 6);
  for (const [x, y] of keypoints.slice(0, 4)) {
    assert.ok(x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height);
  }
  const { width, height } = await getPixels(card.getFigure('Aligned crops'));
  assert.deepEqual([width, height], [112, 112]);
  assert.match(
    await card.getFigure('Time per frame').innerText(),
    /imageToTensor.*BlazeFace.*decodeMediaPipe.*warpImage/s,
  );

  await card.uploadFile(await renderText('no-face.png', ['No face']));
  assert.match(await card.status.innerText(), /No face was found/);
  await card.uploadFile(PORTRAIT);
  assert.equal(await card.status.innerText(), 'Found 1 face.');
});

test('finds a face in each camera frame, and releases the camera', async () => {
  const card = new Card('Faces');
  const canvas = card.getFigure('Image').locator('canvas');
  const jpegUrl = await canvas.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL('image/jpeg'));
  writeFileSync(videoPath, jpegUrl.split(',')[1], 'base64');
  await session.page.context().grantPermissions(['camera']);
  const streams = await session.page.evaluateHandle(() => {
    const streams: MediaStream[] = [];
    const getUserMedia = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (constraints) => {
      streams.push(await getUserMedia(constraints));
      return streams[streams.length - 1];
    };
    return streams;
  });
  const getStreamStates = () => streams.evaluate((streams) => streams.map(({ active }) => active));

  await card.getButton('Use the camera').click();
  await card.status.getByText('Found 1 face.').waitFor();
  const firstFrame = await canvas.evaluateHandle((canvas) => canvas);
  await session.page.waitForFunction((frame) => !frame.isConnected, firstFrame);
  assert.deepEqual(await getStreamStates(), [true]);
  await card.clickControl('Stop the camera');
  assert.equal(await card.getInputName(), 'Last frame');
  assert.equal(await card.status.innerText(), 'Found 1 face.');
  assert.deepEqual(await getStreamStates(), [false]);

  await card.getButton('Use the camera').click();
  await session.page.waitForFunction((streams) => streams.length === 2, streams);
  await card.clickControl('Sample');
  assert.deepEqual(await getStreamStates(), [false, false]);
});

test('says how to unblock the camera, and offers a retry', async () => {
  const card = new Card('Faces');
  await session.page.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'));
  });
  await card.clickControl('Use the camera');
  assert.match(await card.alert.innerText(), /camera is blocked. Allow it/);
  assert.ok(await card.getButton('Retry').isVisible());
});
