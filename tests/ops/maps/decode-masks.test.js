import { decodeMasks, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { computeReferenceResize, createFloats, createStretchTransform, createTransform } from './reference.js';

const { abs, floor } = Math;

function expectReferenceResult(random, dtype, shape, boxes, transform) {
  const [prototypeCount, planeLength] = [shape[0], shape[1] * shape[2]];
  const inputs = [
    random.tensor(dtype, [1, ...shape], { spread: 4 }),
    random.tensor(dtype, [boxes.length, prototypeCount], { spread: 2 }),
    tensor(boxes.flat(), { dtype: 'float32', shape: [boxes.length, 4] }),
  ];
  const masks = runOnEveryMemoryKind(inputs, (prototypes, coefficients, boxTensor, out) =>
    decodeMasks(prototypes, coefficients, { boxes: boxTensor, transform, out }),
  );

  const [prototypes, coefficients] = inputs.map(getValues);
  const sums = new Float64Array(boxes.length * planeLength).map((_, i) => {
    let sum = 0;
    for (let m = 0; m < prototypeCount; m++) {
      sum +=
        coefficients[floor(i / planeLength) * prototypeCount + m] * prototypes[m * planeLength + (i % planeLength)];
    }
    return sum;
  });
  const { resized, width, height } = computeReferenceResize(sums, { dtype, shape }, { transform });
  const expected = resized.map((value, i) => {
    const [box, x, y] = [boxes[floor(i / width / height)], i % width, floor(i / width) % height];
    if (!(box[0] <= x && x < box[2] && box[1] <= y && y < box[3])) return 0;
    // Rounding decides the sign of a sum this close to 0.
    return abs(value) < 1e-4 ? masks.data[i] & 1 : +(value > 0);
  });
  expectTensor(masks, 'uint8', [boxes.length, height, width], expected);
}

test('matches the reference implementation', () => {
  checkProperty(80, (random) => {
    const transform = createTransform(random);
    const boxes = Array.from({ length: random.nextInt(0, 3) }, () => {
      const [x, y] = [random.nextInt(-10, 40) / 2, random.nextInt(-10, 30) / 2];
      return [x, y, x + random.nextInt(-2, 80) / 2, y + random.nextInt(-2, 60) / 2];
    });
    const shape = [random.pickOne([1, 3, 9, 32]), random.nextInt(1, 12), random.nextInt(1, 20)];
    expectReferenceResult(random, random.pickOne(FLOAT_DTYPES), shape, boxes, transform);
  });
});

test.each([
  ['one box', [9, 80, 80], [[30.5, 20, 290, 230.5]], 300, 250],
  [
    'overlapping boxes',
    [3, 200, 200],
    [
      [0, 0, 150, 120],
      [10, 5, 140, 110],
    ],
    150,
    120,
  ],
  [
    'a wide image',
    [2, 3, 50],
    [
      [100, 0, 4400, 4],
      [3000, 1, 3020, 3],
    ],
    4500,
    4,
  ],
])('matches the reference implementation across tiles: %s', (_, shape, boxes, width, height) => {
  expectReferenceResult(createRandom(1), 'float32', shape, boxes, createStretchTransform(width, height));
});

describe('a constant prototype', () => {
  const prototypes = createFloats([1], [1, 1, 1, 1]);
  const transform = createStretchTransform(4, 1);

  test.each([
    [1, [1, 0, 3, 1], [0, 1, 1, 0]],
    [1, [0.5, -0.5, 3.5, 0.5], [0, 1, 1, 1]],
    [1, [-Infinity, 0, Infinity, 1], [1, 1, 1, 1]],
    [1, [0, 0, Number.NaN, 1], [0, 0, 0, 0]],
    [0, [0, 0, 4, 1], [0, 0, 0, 0]],
  ])('with coefficient %p and box %p gives %p', (coefficient, box, expected) => {
    expectTensor(decodeMasks(prototypes, [[coefficient]], { boxes: [box], transform }), 'uint8', [1, 1, 4], expected);
  });

  test('accepts [] as no detections', () => {
    expectTensor(decodeMasks(prototypes, [], { boxes: [], transform }), 'uint8', [0, 1, 4], []);
  });

  test('rejects invalid shapes and options', () => {
    const boxes = [[0, 0, 1, 1]];
    expectError(() => decodeMasks([[[1]]], [[1]], { boxes, transform }), RangeError, /decodeMasks: prototypes/);
    expectError(
      () => decodeMasks(prototypes, [[]], { boxes, transform }),
      RangeError,
      /\[1, 1\].*\[1, 0\].*classCount/,
    );
    expectError(() => decodeMasks(prototypes, [[1]], { boxes: boxes[0], transform }), RangeError, /boxes.*\[K, 4\]/);
    expectError(() => decodeMasks(prototypes, [[1]], { transform }), TypeError, /boxes/);
    expectError(() => decodeMasks(prototypes, [[1]], { boxes }), TypeError, /transform/);
    const hugeTransform = createStretchTransform(2 ** 16, 2 ** 16);
    expectError(() => decodeMasks(prototypes, [[1]], { boxes, transform: hugeTransform }), RangeError, /2147483647/);
  });
});
