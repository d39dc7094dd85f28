import { nms, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { computeReferenceNms, createFloats } from './reference.js';

const { floor } = Math;
/** Two boxes whose IoU is 0.5, and their scores. */
const PAIR = [createFloats([0, 0, 2, 2, 0, 0, 2, 1], [2, 4]), createFloats([0.75, 0.5])];

function expectReferenceResult(random, { dtype, count, extent = 40, classDType, options }) {
  const nextInt = (limit) => floor(random.nextFloat() * limit);
  const boxes = Array.from({ length: count }, () => {
    const [x, y] = [nextInt(extent), nextInt(extent)];
    return [x, y, x + nextInt(2 ** nextInt(9)), y + nextInt(2 ** nextInt(9))];
  });
  const inputs = [
    tensor(boxes.flat(), { dtype, shape: [count, 4] }),
    random.tensor(dtype, [count], { spread: 20, special: 0.02 }),
    classDType && random.tensor(classDType, [count], { spread: 2 }),
  ];
  const kept = runOnEveryMemoryKind(inputs, (b, s, classes) => nms(b, s, { ...options, classes }), { takesOut: false });
  const expected = computeReferenceNms(dtype, boxes, getValues(inputs[1]), classDType && getValues(inputs[2]), options);
  expectTensor(kept, 'int32', [expected.length], expected);
}

test('matches the reference implementation', () => {
  checkProperty(80, (random) =>
    expectReferenceResult(random, {
      dtype: random.pickOne(FLOAT_DTYPES),
      count: random.nextInt(0, 150),
      classDType: random.pickOne([undefined, 'int32', 'int64', 'float32']),
      options: {
        iouThreshold: random.nextInt(0, 10) / 10,
        scoreThreshold: random.pickOne([undefined, -Infinity, 0, 2.3]),
        maxDetections: random.pickOne([undefined, 0, 3, 20]),
      },
    }),
  );
});

test.each([
  [
    'across tiles',
    { dtype: 'float32', count: 9000, classDType: 'int32', options: { iouThreshold: 0.3, scoreThreshold: 17 } },
  ],
  [
    'when the first sort is too short',
    { dtype: 'float32', count: 2000, options: { iouThreshold: 0, maxDetections: 60 } },
  ],
  ['with over 1,024 kept, dense', { dtype: 'float32', count: 2500, extent: 300, options: { iouThreshold: 0.2 } }],
  ['with over 1,024 kept, sparse', { dtype: 'float64', count: 1700, extent: 6000, options: { iouThreshold: 0 } }],
])('matches the reference implementation %s', (_, settings) => expectReferenceResult(createRandom(2), settings));

test('matches the reference implementation when maxDetections is a small part of the boxes', () => {
  checkProperty(12, (random) =>
    expectReferenceResult(random, {
      dtype: random.pickOne(FLOAT_DTYPES),
      count: random.nextInt(300, 1500),
      extent: random.pickOne([2, 40]),
      classDType: random.pickOne([undefined, 'int32']),
      options: {
        iouThreshold: random.pickOne([0, 0.1, 0.5]),
        scoreThreshold: random.pickOne([undefined, -Infinity, 0, 19]),
        maxDetections: random.pickOne([1, 5, 15]),
      },
    }),
  );
});

test('matches the reference implementation for near duplicates at any scale, with outliers', () => {
  checkProperty(30, (random) => {
    const dtype = random.pickOne(['float32', 'float64']);
    const scale = 2 ** random.pickOne([0, -10, -34, 40, ...(dtype === 'float64' ? [-400, 300] : [])]);
    const count = 300;
    const nextOffset = (limit) => floor(random.nextFloat() * (2 * limit + 1)) - limit;
    const corners = Array.from({ length: count }, () => {
      const [x, y] = [0, 1].map(() => 12 * nextOffset(3) * (random.nextFloat() < 0.03 ? 300 : 1));
      return [x, y, x + 8, y + 8].map((value) => (value + nextOffset(2)) * scale);
    });
    const boxes = tensor(corners.flat(), { dtype, shape: [count, 4] });
    const scores = random.tensor(dtype, [count]);
    const options = { iouThreshold: random.pickOne([0, 1e-9, 0.25, 0.5, 0.75, 1]) };
    const expected = computeReferenceNms(dtype, corners, getValues(scores), undefined, options);
    expectTensor(nms(boxes, scores, options), 'int32', [expected.length], expected);
  });
});

test('suppresses the duplicate of each of 50,000 sparse boxes of different sizes', () => {
  const count = 50_000;
  const corners = new Float32Array(8 * count);
  for (let i = 0; i < 2 * count; i++) {
    const cell = ((i % count) * 7919) % count;
    const [x, y] = [(cell % 250) * 1024, floor(cell / 250) * 1024];
    corners.set([x, y, x + 2 ** (cell % 11), y + 2 ** (cell % 7)], 4 * i);
  }
  const kept = nms({ data: corners, shape: [2 * count, 4] }, new Float32Array(2 * count), { iouThreshold: 0.5 });
  expectTensor(kept, 'int32', [count], [...Array(count).keys()]);
});

test('keeps a box whose IoU equals iouThreshold', () => {
  expectTensor(nms(...PAIR, { iouThreshold: 0.5 }), 'int32', [2], [0, 1]);
});

test('drops a box whose score equals scoreThreshold', () => {
  expectTensor(nms(...PAIR, { iouThreshold: 0.9, scoreThreshold: 0.5 }), 'int32', [1], [0]);
});

test('does not round its thresholds to float32', () => {
  expect(nms(...PAIR, { iouThreshold: 0.5 - 1e-12 }).shape).toEqual([1]);
  expect(nms(...PAIR, { iouThreshold: 1, scoreThreshold: 0.5 - 1e-12 }).shape).toEqual([2]);
});

test('compares classes by value', () => {
  expect(nms(...PAIR, { iouThreshold: 0.25, classes: [0, -0] }).shape).toEqual([1]);
  expect(nms(...PAIR, { iouThreshold: 0.25, classes: [2n ** 62n, 2n ** 62n + 1n] }).shape).toEqual([2]);
});

test.each([[[1, 1, 1, 2]], [[2, 2, 0, 0]], [[0, 0, 2, Number.NaN]], [[0, 0, 2, Infinity]]])(
  'neither suppresses nor is suppressed by the degenerate box %p',
  (box) => expect(nms([box, [0, 0, 2, 2], box], [3, 2, 1], { iouThreshold: 0 }).shape).toEqual([3]),
);

test('accepts [] as no boxes', () => expectTensor(nms([], [], { iouThreshold: 0.5 }), 'int32', [0], []));

test('rejects invalid shapes and options', () => {
  const options = { iouThreshold: 0.5 };
  expectError(() => nms([1, 2, 3, 4], [1], options), RangeError, /nms: boxes must have shape \[K, 4\], received \[4\]/);
  expectError(() => nms(PAIR[0], [1], options), RangeError, /scores must have shape \[2\]/);
  expectError(() => nms(...PAIR, { ...options, classes: [1] }), RangeError, /classes must have shape \[2\]/);
  expectError(() => nms(...PAIR, {}), TypeError, /iouThreshold must be a number/);
  expectError(() => nms(...PAIR, { iouThreshold: 45 }), RangeError, /iouThreshold must be from 0 to 1, received 45/);
  expectError(() => nms(...PAIR, { ...options, scoreThreshold: Number.NaN }), RangeError, /scoreThreshold/);
  expectError(() => nms(...PAIR, { ...options, maxDetections: -1 }), RangeError, /maxDetections/);
});
