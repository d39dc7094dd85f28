import { createWorkspace, mapPoints, toArray, warpImage } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom } from '../../support/random.js';
import { applyMatrix, createWarpSampler, expectNear, invertMatrix } from './reference.js';

const createTranslation = (x, y) => [
  [1, 0, x],
  [0, 1, y],
];
const createQuad = (...values) => [0, 2, 4, 6].map((i) => values.slice(i, i + 2));
const GRAY = { data: Uint8Array.of(10, 20, 30, 40, 50, 60), width: 3, height: 2 };
const IDENTITY = { matrix: createTranslation(0, 0), width: 3, height: 2 };

/** Noise of 0 and 255, on which an error in a position or weight shows most. */
function createImage(random, width, height) {
  const channels = random.nextInt(1, 4);
  const format = channels === 4 ? random.pickOne([undefined, 'RGBX', 'BGRA', 'BGRX']) : undefined;
  const stride = width * channels + random.pickOne([0, 5, 1500]);
  const data = new Uint8Array((height - 1) * stride + width * channels);
  for (let i = 0, state = random.nextInt(1, 1000); i < data.length; i++) {
    state = (state * 69069 + 1) | 0;
    data[i] = state >> 31;
  }
  return { data, width, height, channels, stride, format };
}

/** Maps the center of the image near the center of the result. */
function createMatrix(random, image, width, height, scale) {
  const angle = random.pickOne([0, Math.PI / 2, 0.2, random.nextFloat() * 7]);
  const [cos, sin] = [Math.cos(angle) / scale, Math.sin(angle) / scale];
  const jitter = () => random.nextFloat() - 0.5;
  // The smallest perspective is treated as affine, and the largest puts the horizon inside the result.
  const perspective = random.pickOne([0, 0, 1e-6, 1e-4, 0.5, 8]);
  return invertMatrix([
    [cos, -sin, (image.width - cos * width + sin * height) / 2 + 4 * jitter()],
    [sin, cos, (image.height - sin * width - cos * height) / 2 + 4 * jitter()],
    [(perspective * jitter()) / width, (perspective * jitter()) / height, 1],
  ]);
}

/** Compares every pixel of a small result, and a sample of a large one, with the reference. */
function checkAgainstReference(random, image, width, height, scale) {
  const options = {
    matrix: createMatrix(random, image, width, height, scale),
    width,
    height,
    filter: random.pickOne(['linear', 'cubic']),
    border: random.pickOne(['constant', 'replicate']),
    padValue: random.nextInt(0, 255),
  };
  const result = runOnEveryMemoryKind([image], (input, out) => warpImage(input, { ...options, out }));
  expect([result.width, result.height, result.channels]).toEqual([width, height, image.channels]);
  const sample = createWarpSampler(image, options);
  const [actual, expected] = [[], []];
  for (
    let i = 0;
    i < width * height;
    i += width * height <= 2000 ? 1 : 1 + ((random.nextFloat() * width * height) >> 10)
  ) {
    actual.push(...result.data.subarray(i * image.channels, (i + 1) * image.channels));
    expected.push(...sample(i % width, Math.floor(i / width)));
  }
  expectNear(actual, expected, 0.65);
}

test('is within rounding of the reference for every layout, filter and border', () => {
  checkProperty(100, (random) => {
    const image = createImage(random, random.nextInt(1, 40), random.nextInt(1, 30));
    const width = random.pickOne([1, 2, 3, 5, 17, 31, 127, 128, 129, 133]);
    checkAgainstReference(random, image, width, random.nextInt(1, 12), random.pickOne([1, 0.3, 1.7, 9]));
  });
});

test.each([
  ['several blocks of rows', 700, 600, 800, 520, 1.1],
  ['several blocks of columns', 900, 40, 4200, 9, 5],
  ['a strong downscale', 1100, 900, 30, 24, 0.03],
  ['a thin crop', 1100, 900, 900, 20, 1],
  ['positions beyond the range of one footprint', 600000, 2, 300, 2, 0.0005],
])('is independent of tiling: %s', (_, imageWidth, imageHeight, width, height, scale) => {
  checkProperty(3, (random) =>
    checkAgainstReference(random, createImage(random, imageWidth, imageHeight), width, height, scale),
  );
});

test.each(['linear', 'cubic'])('copies pixels exactly at integer positions: %s', (filter) => {
  expect(warpImage(GRAY, { ...IDENTITY, filter }).data).toEqual(new Uint8ClampedArray(GRAY.data));
  const shifted = { ...IDENTITY, matrix: createTranslation(1, 0), filter };
  expect([...warpImage(GRAY, { ...shifted, padValue: 7 }).data]).toEqual([7, 10, 20, 7, 40, 50]);
  expect([...warpImage(GRAY, { ...shifted, border: 'replicate' }).data]).toEqual([10, 10, 20, 40, 40, 50]);
});

test('reordering the corners of quad rotates or mirrors', () => {
  expect([...warpImage(GRAY, { quad: createQuad(2, 1, -1, 1, -1, -1, 2, -1) }).data]).toEqual([60, 50, 40, 30, 20, 10]);
  expect([...warpImage(GRAY, { quad: createQuad(0, 0, 0, 2, 3, 2, 3, 0) }).data]).toEqual([10, 40, 20, 50, 30, 60]);
});

test("the result's matrix maps quad to the result's corners, and mapPoints inverts it", () => {
  const random = createRandom(1);
  const quads = Array.from({ length: 20 }, () =>
    createQuad(...[0, 0, 40, 0, 40, 30, 0, 30].map((value) => value + 12 * random.nextFloat())),
  );
  // The vanishing line of this trapezoid passes through the image's origin.
  quads.push(createQuad(40, 10, 60, 10, 70, 20, 30, 20));
  for (const quad of quads) {
    const { width, height, matrix } = warpImage(GRAY, { quad });
    const getLength = (i, j) => Math.hypot(quad[i][0] - quad[j][0], quad[i][1] - quad[j][1]);
    expect(width).toBe(Math.floor(Math.max(getLength(0, 1), getLength(2, 3))));
    expect(height).toBe(Math.floor(Math.max(getLength(0, 3), getLength(1, 2))));
    expect([matrix.dtype, matrix.shape, matrix.data[8]]).toEqual(['float64', [3, 3], 1]);
    const corners = createQuad(0, 0, width, 0, width, height, 0, height);
    expectNear(
      quad.map((corner) => applyMatrix(toArray(matrix), corner)),
      corners,
      1e-9,
    );
    expectNear(mapPoints(corners, { matrix }).data, quad, 1e-9);
  }
});

test('normalizes a 3 × 3 matrix', () => {
  const matrix = { data: Int32Array.of(-4, 0, 2, 0, -2, 0, 0, 0, -2), shape: [3, 3] };
  expect([...warpImage(GRAY, { ...IDENTITY, matrix }).matrix.data]).toEqual([2, 0, -1, 0, 1, 0, 0, 0, 1]);
});

test('a quad of less than a pixel gives one pixel, and an empty image gives its border', () => {
  expect([...warpImage(GRAY, { quad: createQuad(1, 0, 1.5, 0, 1.5, 0.5, 1, 0.5) }).data]).toEqual([20]);
  const empty = { data: new Uint8Array(0), width: 0, height: 3, channels: 2 };
  expect([...warpImage(empty, { ...IDENTITY, width: 1, padValue: 9 }).data]).toEqual([9, 255, 9, 255]);
});

test('accepts an out that is the input', () => {
  const { data } = createWorkspace({ bytes: 64 }).tensor('uint8', [6]);
  data.set(GRAY.data);
  warpImage({ ...GRAY, data }, { quad: createQuad(2, 1, -1, 1, -1, -1, 2, -1), out: data });
  expect([...data]).toEqual([60, 50, 40, 30, 20, 10]);
});

test.each([
  [{}, TypeError, /exactly one of matrix and quad, received neither/],
  [{ ...IDENTITY, quad: createQuad(0, 0, 1, 0, 1, 1, 0, 1) }, RangeError, /received both/],
  [{ ...IDENTITY, height: undefined }, TypeError, /height must be an integer/],
  [{ ...IDENTITY, width: 0 }, RangeError, /width must be at least 1/],
  [{ ...IDENTITY, width: 50000, height: 50000 }, RangeError, /2147483647/],
  [{ ...IDENTITY, matrix: [1, 0, 0, 0, 1, 0] }, RangeError, /matrix must have shape \[2, 3\] or \[3, 3\]/],
  [{ ...IDENTITY, matrix: createTranslation(Number.NaN, 0) }, RangeError, /matrix must be finite, received NaN/],
  [{ ...IDENTITY, matrix: { data: [0.1, 0.3, 0, 0.7, 2.1, 5], shape: [2, 3] } }, RangeError, /singular/],
  [{ ...IDENTITY, padValue: 256 }, RangeError, /padValue must be from 0 to 255/],
  [{ ...IDENTITY, filter: 'nearest' }, RangeError, /filter must be one of/],
  [{ quad: [[0, 0]] }, RangeError, /quad must have shape \[4, 2\]/],
  [{ quad: createQuad(0, 0, 1, 1, 2, 2, 0, 5) }, RangeError, /collinear/],
  [{ quad: createQuad(0, 0, 1e12, 0, 1e12, 1, 0, 1) }, RangeError, /width of quad/],
])('rejects %j and leaves out unchanged', (options, ErrorClass, message) => {
  const out = new Uint8ClampedArray(6).fill(1);
  expectError(() => warpImage(GRAY, { ...options, out }), ErrorClass, /^warpImage: /, message);
  expect([...out]).toEqual([1, 1, 1, 1, 1, 1]);
});
