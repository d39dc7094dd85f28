import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { estimateSimilarity, type ImageLike, mapPoints, toArray, warpImage } from 'tensorlane';
import { alignFace, detectFaces, type Face, TEMPLATE } from './face-detector.ts';

const INPUT_PATH = join(import.meta.dirname, 'astronaut.png');
const astronaut = PNG.sync.read(readFileSync(INPUT_PATH));

async function detectOneFace(image: ImageLike): Promise<Face> {
  const faces = await detectFaces(image);
  assert.equal(faces.length, 1);
  assert.ok(faces[0].score > 0.7, `score ${faces[0].score}`);
  return faces[0];
}

function assertNear(actual: number[][], expected: number[][], tolerance: number): void {
  const actualValues = actual.flat();
  const isNear = expected.flat().every((value, i) => Math.abs(actualValues[i] - value) <= tolerance);
  assert.ok(isNear, `expected ${JSON.stringify(expected)} within ${tolerance}, received ${JSON.stringify(actual)}`);
}

/** The eyes, nose tip and mouth in astronaut.png. */
const KEYPOINTS = [
  [123, 101],
  [167, 104],
  [144, 127],
  [143, 146],
];

test('finds the upright face', async () => {
  assertNear((await detectOneFace(astronaut)).keypoints.slice(0, 4), KEYPOINTS, 6);
});

for (const degrees of [-25, 25]) {
  test(`finds and aligns the face rotated by ${degrees} degrees`, async () => {
    const radians = (degrees * Math.PI) / 180;
    const source = [
      [astronaut.width / 2, astronaut.height / 2],
      [astronaut.width / 2 + 1, astronaut.height / 2],
    ];
    const target = [
      [200, 150],
      [200 + Math.cos(radians), 150 + Math.sin(radians)],
    ];
    const rotated = warpImage(astronaut, { matrix: estimateSimilarity(source, target), width: 400, height: 300 });
    const face = await detectOneFace(rotated);
    assertNear(toArray(mapPoints(face.keypoints, { matrix: rotated.matrix })) as number[][], KEYPOINTS, 7);
    assertNear((await detectOneFace(alignFace(rotated, face))).keypoints, TEMPLATE, 7);
  });
}

test('the program writes the aligned crop', async () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'tensorlane-faces-'));
  const outputPath = join(directory.path, 'face.png');
  const { status, stderr } = spawnSync(process.execPath, ['main.ts', INPUT_PATH, outputPath], {
    cwd: import.meta.dirname,
    encoding: 'utf8',
  });
  assert.equal(status, 0, stderr);
  const crop = PNG.sync.read(readFileSync(outputPath));
  assert.deepEqual([crop.width, crop.height], [112, 112]);
  assertNear((await detectOneFace(crop)).keypoints, TEMPLATE, 7);
});
