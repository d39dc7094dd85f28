import { resizeArgMax } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { computeReferenceResize, createFloats, createStretchTransform, createTransform } from './reference.js';

/** Each pixel's class must be within rounding of the best. */
function expectReferenceResult(logits, options) {
  const actual = runOnEveryMemoryKind([logits], (input, out) => resizeArgMax(input, { ...options, out }));
  const { resized, width, height } = computeReferenceResize(getValues(logits), logits, options);
  expect([actual.dtype, actual.shape]).toEqual(['int32', [height, width]]);
  const mismatchIndex = actual.data.findIndex((classIndex, pixel) => {
    const logit = resized[classIndex * width * height + pixel];
    for (let i = pixel; i < resized.length; i += width * height) if (!(logit >= resized[i] - 1e-4)) return true;
    return false;
  });
  expect(mismatchIndex).toBe(-1);
}

test('matches the reference implementation, with classes of -Infinity', () => {
  checkProperty(150, (random) => {
    const [classCount, height, width] = [random.nextInt(1, 6), random.nextInt(1, 12), random.nextInt(1, 20)];
    const logits = random.tensor(random.pickOne(['float32', 'float16']), [classCount, height, width]);
    const maskedClass = random.nextInt(0, 6);
    logits.data.fill(-Infinity, maskedClass * height * width, (maskedClass + 1) * height * width);
    expectReferenceResult(
      logits,
      random.nextBoolean()
        ? { transform: createTransform(random) }
        : { width: random.nextInt(1, 40), height: random.nextInt(1, 30), alignCorners: random.nextBoolean() },
    );
  });
});

test('matches the reference implementation where regions of one class are enlarged', () => {
  checkProperty(40, (random) => {
    const [classCount, height, width] = [random.nextInt(2, 16), random.nextInt(2, 12), random.nextInt(2, 20)];
    const logits = random.tensor('float32', [classCount, height, width], { spread: 2 });
    for (let pixel = 0; pixel < height * width; pixel++) {
      const region = Math.floor(pixel / width / 3) + Math.floor((pixel % width) / 6);
      logits.data[(region % classCount) * height * width + pixel] += 4;
    }
    expectReferenceResult(logits, {
      width: random.nextInt(2 * width, 5 * width),
      height: random.nextInt(2 * height, 5 * height),
      alignCorners: random.nextBoolean(),
    });
  });
});

test.each([
  ['float32', [1, 3, 5, 7], 5, 7],
  ['float16', [3, 5, 7], 5, 7],
  ['float32', [2, 9, 9], 300, 250],
  ['float32', [2, 2, 30], 3, 4100],
  ['float32', [1030, 3, 5], 7, 9],
  ['float16', [300, 2, 230], 3, 400],
  ['float32', [2050, 2, 3], 4, 6],
  ['float16', [300, 8, 50], 17, 101],
  ['float32', [5, 130, 300], 50, 100],
  ['float32', [2, 3, 9000], 2, 4200],
])('matches the reference implementation from %s %j to %d×%d', (dtype, shape, height, width) => {
  expectReferenceResult(createRandom(1).tensor(dtype, shape), { width, height });
});

test('gives a tie to the lowest class', () => {
  const logits = createFloats([0, 0, 1, 1, 1, 1], [3, 1, 2]);
  expectTensor(resizeArgMax(logits, { width: 4, height: 1 }), 'int32', [1, 4], [1, 1, 1, 1]);
});

describe.each([1, 3])('with %d output rows', (height) => {
  const expectRows = (logits, width, row) =>
    expectTensor(resizeArgMax(logits, { width, height }), 'int32', [height, width], Array(height).fill(row).flat());

  test('ranks NaN above every number', () => {
    expectRows(createFloats([5, 5, 5, 0, 0, Number.NaN], [2, 1, 3]), 6, [0, 0, 0, 1, 1, 1]);
  });

  test('never selects a class that is -Infinity throughout', () => {
    expectRows(createFloats([1, 1, -Infinity, -Infinity], [2, 1, 2]), 4, [0, 0, 0, 0]);
  });

  test('ignores an infinite logit whose weight is 0', () => {
    expectRows(createFloats([1, 1, 2, -Infinity], [2, 1, 2]), 4, [1, 0, 0, 0]);
  });
});

test('rejects invalid shapes, dtypes and options', () => {
  const size = { width: 2, height: 2 };
  const logits = createFloats([1], [1, 1, 1]);
  expectError(
    () => resizeArgMax(createFloats([1, 2], [2, 1, 1, 1]), size),
    RangeError,
    /resizeArgMax: logits.*\[2, 1, 1, 1\]/,
  );
  expectError(() => resizeArgMax(createFloats([], [0, 1, 1]), size), RangeError, /no size 0/);
  expectError(() => resizeArgMax([[[1]]], size), TypeError, /float16, received float64/);
  expectError(() => resizeArgMax(logits, { height: 2 }), TypeError, /width/);
  expectError(() => resizeArgMax(logits, { ...size, width: 0 }), RangeError, /width must be at least 1/);
  expectError(() => resizeArgMax(logits, { ...size, width: 2 ** 31 - 1 }), RangeError, /at most 2147483647 elements/);
  const transform = createStretchTransform(2, 2);
  expectError(() => resizeArgMax(logits, { transform, alignCorners: true }), RangeError, /alignCorners/);
});
