import { standardize, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import {
  computeSum,
  drawShape,
  LONG_LINE_SHAPES,
  MULTI_TILE_SHAPES,
  mapLines,
  RELATIVE_TOLERANCES,
} from '../../support/lines.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';

function expectStandardized(x, { epsilon = 1e-7, variance = true } = {}) {
  const y = runOnEveryMemoryKind([x], (input, out) => standardize(input, { axis: 1, epsilon, variance, out }));
  const expected = mapLines(x, 1, x.shape[1], (line) => {
    const mean = computeSum(line) / line.length;
    const squareSum = computeSum(line.map((value) => (value - mean) ** 2));
    const divisor = variance ? Math.sqrt(squareSum / line.length + epsilon) : 1;
    return line.map((value) => (value - mean) / divisor);
  });
  const rtol = RELATIVE_TOLERANCES[x.dtype];
  expectTensor(y, x.dtype, x.shape, expected, { rtol, atol: rtol });
}

describe('standardize', () => {
  test.each(FLOAT_DTYPES)('matches the reference on %s', (dtype) => {
    checkProperty(30, (random) => {
      const x = random.tensor(dtype, drawShape(random), { special: random.pickOne([0, 0, 0.02]) });
      expectStandardized(x, { epsilon: random.pickOne([1e-7, 0, 50]), variance: random.nextBoolean() });
    });
  });

  test.each([...MULTI_TILE_SHAPES, ...LONG_LINE_SHAPES])('is accurate around a large mean on %d×%d×%d', (...shape) => {
    const x = createRandom(1).tensor('float32', shape, { spread: 1 });
    expectStandardized({ ...x, data: x.data.map((value) => value + 1e6) });
  });

  test('is accurate on float32 rows of any scale whose ends are far from their mean', () => {
    checkProperty(30, (random) => {
      const length = random.nextInt(16, random.pickOne([256, 2500]));
      const x = random.tensor('float32', [5, length], { spread: 1 });
      const [scale, offset] = [random.pickOne([1e-25, 1, 1e25]), random.pickOne([0, 3, 1000])];
      const isNearEnd = (i) => (i + 4) % length < 8;
      const data = x.data.map((value, i) => scale * (isNearEnd(i) ? value + offset : value));
      expectStandardized({ ...x, data }, { epsilon: 0 });
    });
  });

  test('is accurate on float32 columns of any scale that have outliers', () => {
    checkProperty(20, (random) => {
      const x = random.tensor('float32', [1, random.nextInt(16, 150), random.pickOne([17, 50, 270])], { spread: 1 });
      const scale = random.pickOne([1e-25, 1, 1e25]);
      const data = x.data.map((value) => scale * (random.nextFloat() < 0.02 ? value + 1000 : value));
      expectStandardized({ ...x, data }, { epsilon: 0 });
    });
  });

  test('is accurate where the mean is not representable', () => {
    const options = { variance: false };
    expectTensor(standardize(Float32Array.of(2 ** 23, 2 ** 23 + 1), options), 'float32', [2], [-0.5, 0.5]);
    expectTensor(standardize([2 ** 52, 2 ** 52 + 1], { epsilon: 0 }), 'float64', [2], [-1, 1]);
  });

  test('does not overflow on large float32 values, and gives zeros for a constant line', () => {
    expectTensor(standardize(Float32Array.of(-1e30, 1e30)), 'float32', [2], [-1, 1], { rtol: 1e-6 });
    expectTensor(standardize(new Float32Array(37).fill(0.1)), 'float32', [37], Array(37).fill(0));
  });

  test('accepts empty tensors, and rejects invalid arguments', () => {
    expectTensor(standardize(tensor([], { shape: [2, 0] })), 'float64', [2, 0], []);
    for (const epsilon of [-1, Infinity, Number.NaN]) {
      expectError(
        () => standardize([1], { epsilon }),
        RangeError,
        /standardize: epsilon must be finite and at least 0/,
      );
    }
    expectError(() => standardize([1], { axis: 1 }), RangeError, /standardize: axis/);
    expectError(() => standardize([1], { variance: 0 }), TypeError, /standardize: variance must be a boolean/);
  });
});
