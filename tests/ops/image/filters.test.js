import { readFileSync } from 'node:fs';
import { imageToTensor } from 'tensorlane';
import { expectSameResult, runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, VECTOR_EDGES } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';
import { createImage, createNoiseImage, drawImage } from './images.js';
import { computeReferencePixels } from './reference.js';

const FILTERS = ['pillow-bilinear', 'pillow-bicubic', 'pillow-lanczos', 'pillow-nearest', 'opencv-linear'];

function expectReferencePixels(image, options) {
  const actual = runOnEveryMemoryKind([image], (input, out) =>
    imageToTensor(input, { ...options, dtype: 'uint8', out }),
  );
  expectSameResult(actual, computeReferencePixels(image, options));
}

function drawOptions(random, image) {
  const drawSide = () => random.pickOne(VECTOR_EDGES.slice(1));
  const drawOptional = (value) => random.pickOne([undefined, undefined, value]);
  const [width, height] = [drawSide(), drawSide()];
  const [x, y] = [image.width, image.height].map((size) => random.nextInt(-2, 2 * size - 2) / 2);
  const options = {
    crop: drawOptional({ x, y, width: drawSide() + 1.25, height: drawSide() + 1.5 }),
    background: random.pickOne([undefined, 'none', [9, 9, 9], [200, 3, 250]]),
    channels: random.pickOne(['rgb', 'bgr', 'gray']),
    ...random.pickOne([
      {},
      { width },
      { height },
      { width: image.width, height },
      ...['stretch', 'contain', 'cover'].map((fit) => ({ width, height, fit })),
      { shortestEdge: drawOptional(height), maxEdge: width, multipleOf: drawOptional(random.nextInt(1, 8)) },
    ]),
    position: drawOptional('start'),
    padValue: drawOptional(114),
    layout: drawOptional('NHWC'),
  };
  const { tensorWidth, tensorHeight } = imageToTensor(image, options).transform;
  return {
    ...options,
    centerCrop: drawOptional({ width: random.nextInt(1, tensorWidth), height: random.nextInt(1, tensorHeight) }),
    padTo: drawOptional({ width: tensorWidth + random.nextInt(0, 5), height: tensorHeight + random.nextInt(0, 5) }),
  };
}

describe.each(FILTERS)('imageToTensor with %s', (filter) => {
  test('equals the recorded output of Pillow or OpenCV', () => {
    const { cases } = JSON.parse(readFileSync(new URL('fixtures/filters.json', import.meta.url), 'utf8'));
    for (const { image, options, results } of cases) {
      const data = Buffer.from(image.data, 'base64');
      const x = imageToTensor(
        { ...image, data },
        { ...options, filter, background: 'none', dtype: 'uint8', layout: 'NHWC' },
      );
      const shape = [1, options.height, options.width, options.channels === 'gray' ? 1 : 3];
      expectTensor(x, 'uint8', shape, Buffer.from(results[filter], 'base64'));
    }
  });

  test('equals the reference implementation for any layout and options', () => {
    checkProperty(60, (random) => {
      const image = drawImage(random, random.pickOne(VECTOR_EDGES.slice(1)), random.pickOne(VECTOR_EDGES.slice(1)));
      expectReferencePixels(image, { ...drawOptions(random, image), filter });
    });
  });

  test('equals the reference implementation at integer and periodic ratios', () => {
    checkProperty(40, (random) => {
      const drawRatio = () => random.pickOne([2, 2, 2, 1, 3, 4, 5, 14, 0.5, 1.25, 1.5, 3.5]);
      const xRatio = drawRatio();
      const yRatio = random.pickOne([xRatio, xRatio, drawRatio()]);
      const drawSide = (ratio, maxSide) => random.nextInt(1, maxSide) * (Number.isInteger(ratio) ? 1 : 4);
      const [width, height] = [drawSide(xRatio, xRatio === 2 ? 40 : 11), drawSide(yRatio, 9)];
      expectReferencePixels(drawImage(random, width * xRatio, height * yRatio), {
        width,
        height,
        filter,
        channels: random.pickOne(['rgb', 'bgr', 'gray']),
        layout: random.pickOne(['NCHW', 'NHWC']),
        centerCrop: random.pickOne([undefined, { width: random.nextInt(1, width), height }]),
      });
    });
  });

  test('blends a single translucent pixel in any column of a halved row', () => {
    for (const croppedWidth of [9, 7, 5, 2]) {
      for (let column = 0; column < 18; column++) {
        const image = createImage(18, 2, Array(36).fill([0, 0, 0, 255]).flat());
        image.data[4 * column + 3] = 100;
        const options = { width: 9, height: 1, centerCrop: { width: croppedWidth, height: 1 }, filter };
        expectSameResult(imageToTensor(image, { ...options, dtype: 'uint8' }), computeReferencePixels(image, options));
      }
    }
  });

  test('blends a single translucent pixel in any position', () => {
    for (let i = 0; i < 18 * 18; i += 17) {
      const image = createImage(
        18,
        18,
        Array(18 * 18)
          .fill([0, 0, 0, 255])
          .flat(),
      );
      image.data[4 * i + 3] = 200;
      expectReferencePixels(image, { width: 21, height: 19, filter });
    }
  });

  test.each([
    ['rows wider than a strip', [20001, 2, 3], { width: 1500, height: 3 }],
    ['halved rows wider than a strip', [8400, 2, 4], { width: 4200, height: 1 }],
    ['a result wider than a strip', [70, 2, 4], { width: 8200, height: 2, layout: 'NHWC' }],
    [
      'padding wider than a strip',
      [9, 2, 1],
      { width: 16390, height: 2, fit: 'contain', padValue: 9, channels: 'gray' },
    ],
    ['zeros wider than a strip', [9, 2, 2], { width: 5, padTo: { width: 16390, height: 2 }, channels: 'gray' }],
    ['a window wider than a strip', [17000, 2, 4], { width: 2, height: 1 }],
    ['a window too tall to buffer', [2, 17000, 1], { width: 3, height: 2, channels: 'gray' }],
    ['rows with large gaps', [900, 70, 4], { width: 5, height: 9, crop: { x: 801, y: 3, width: 33, height: 66 } }],
    ['a crop far into the resized image', [401, 2, 1], { width: 30, height: 7, fit: 'cover', channels: 'gray' }],
  ])('equals the reference implementation on %s', (_, shape, options) =>
    expectReferencePixels(createNoiseImage(...shape), { ...options, filter }),
  );

  test('does not compute the billions of pixels that cover crops', () => {
    const image = createImage(30001, 1, Array(30001).fill(0).fill(200, 14990, 15010));
    const x = imageToTensor(image, { width: 2, height: 70000, fit: 'cover', filter, channels: 'gray', dtype: 'uint8' });
    expect(x.data.every((pixel) => pixel === 200)).toBe(true);
  });
});

describe('imageToTensor rounding', () => {
  test("follows Pillow's accumulated nearest positions far into a crop", () => {
    for (const width of [400, 1000, 2222]) {
      for (const height of [3, 7, 11]) {
        const options = { width: 40, height, fit: 'cover', filter: 'pillow-nearest', channels: 'gray' };
        expectReferencePixels(createNoiseImage(width, 2, 1), options);
      }
    }
  });

  test.each([
    [14, 8],
    [23, 11],
    [25, 13],
  ])('uses the low bits that only some weights of a window have, from %d to %d', (inputWidth, width) =>
    expectReferencePixels(createNoiseImage(inputWidth, 1300, 1), { width, height: 1300, channels: 'gray' }),
  );
});
