import { resize } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { computeReferenceResize, createFloats, createStretchTransform, createTransform } from './reference.js';

const MODES = ['bilinear', 'bicubic', 'nearest'];
const TOLERANCES = { float64: { atol: 1e-11 }, float32: { atol: 1e-4 }, float16: { atol: 1e-4, rtol: 5e-4 } };

function expectReferenceResult(x, options) {
  const actual = runOnEveryMemoryKind([x], (input, out) => resize(input, { ...options, out }));
  const { resized, width, height } = computeReferenceResize(getValues(x), x, options);
  expectTensor(actual, x.dtype, [...x.shape.slice(0, -2), height, width], resized, TOLERANCES[x.dtype]);
}

function createInput(random) {
  const leadingAxes = random.pickOne([[], [3], [2, 1, 2], [0]]);
  return random.tensor(random.pickOne(FLOAT_DTYPES), [...leadingAxes, random.nextInt(1, 14), random.nextInt(1, 30)]);
}

test('matches the reference implementation', () => {
  checkProperty(120, (random) => {
    const mode = random.pickOne(MODES);
    const alignCorners = mode !== 'nearest' && random.nextBoolean();
    expectReferenceResult(createInput(random), {
      mode,
      alignCorners,
      width: random.nextInt(1, 40),
      height: random.nextInt(1, 20),
    });
  });
});

test('matches the reference implementation with a transform', () => {
  checkProperty(60, (random) => {
    const [width, height] = [random.pickOne([undefined, 9]), random.pickOne([undefined, 17])];
    expectReferenceResult(createInput(random), {
      mode: random.pickOne(MODES),
      transform: createTransform(random),
      width,
      height,
    });
  });
});

describe.each(MODES)('%s across tiles', (mode) => {
  test.each([
    ['float32', [30, 40], 280, 250],
    ['float32', [250, 300], 130, 70],
    ['float32', [90, 700], 20, 101],
    ['float64', [9, 300], 9, 41],
    ['float16', [3, 9000], 5, 4200],
    ['float64', [40, 2], 8300, 3],
    ['float32', [1300, 6, 5], 6, 9],
  ])('matches the reference implementation from %s %j to %d×%d', (dtype, shape, height, width) => {
    expectReferenceResult(createRandom(1).tensor(dtype, shape), { mode, width, height });
  });
});

test('gives a large zero-copy tensor the same bits as a copied one', () => {
  const x = createRandom(2).tensor('float32', [1030, 1030]);
  runOnEveryMemoryKind([x], (input, out) => resize(input, { width: 601, height: 400, out }));
});

// From torch.nn.functional.interpolate.
test.each([
  [{ mode: 'bilinear' }, [0, 1, 3, 4]],
  [{ mode: 'bicubic' }, [-0.421875, 0.90625, 3.09375, 4.421875]],
  [{ mode: 'nearest' }, [0, 0, 4, 4]],
  [{ alignCorners: true }, [0, 4 / 3, 8 / 3, 4]],
])('matches PyTorch with %j', (options, expected) => {
  expectTensor(resize([[0, 4]], { ...options, width: 4, height: 1 }), 'float64', [1, 4], expected, { atol: 1e-12 });
});

test.each(MODES)('copies a tensor of the same size, infinities included: %s', (mode) => {
  const values = [1, Infinity, Number.NaN, 4];
  expectTensor(resize(createFloats(values, [2, 2]), { mode, width: 2, height: 2 }), 'float32', [2, 2], values);
});

test('rejects invalid shapes and options', () => {
  const size = { width: 2, height: 2 };
  const transform = createStretchTransform(2, 2);
  expectError(() => resize([1, 2], size), RangeError, /resize: x must have shape.*\[2\]/);
  expectError(() => resize(createFloats([], [0, 3]), size), RangeError, /at least 1, received \[0, 3\]/);
  expectError(() => resize({ data: new Uint8Array(1), shape: [1, 1] }, size), TypeError, /received uint8/);
  expectError(() => resize([[1]], { width: 2 }), TypeError, /height must be an integer/);
  expectError(() => resize([[1]], { ...size, height: 0 }), RangeError, /height must be at least 1/);
  expectError(() => resize([[1]], { ...size, width: 2 ** 31 - 1 }), RangeError, /at most 2147483647 elements/);
  expectError(() => resize([[1]], { ...size, mode: 'area' }), RangeError, /mode/);
  expectError(() => resize([[1]], { ...size, mode: 'nearest', alignCorners: true }), RangeError, /alignCorners/);
  expectError(() => resize([[1]], { transform, alignCorners: true }), RangeError, /alignCorners.*transform/);
  expectError(() => resize([[1]], { transform: { ...transform, tensorWidth: undefined } }), TypeError, /tensorWidth/);
});
