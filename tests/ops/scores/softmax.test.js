import { logSoftmax, softmax, tensor } from 'tensorlane';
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

const { exp, log, max } = Math;
const NAN = Number.NaN;
const UNDERFLOW_TOLERANCES = { float16: 1e-7, float32: 1e-44, float64: 1e-322 };

function referenceLogSoftmax(line) {
  const maxValue = line.reduce((a, b) => max(a, b));
  const logTotal = log(computeSum(line.map((value) => exp(value - maxValue))));
  return line.map((value) => value - maxValue - logTotal);
}

function expectSoftmaxes(x, axis) {
  const { dtype, shape } = x;
  const expected = mapLines(x, axis, shape[axis], referenceLogSoftmax);
  const rtol = RELATIVE_TOLERANCES[dtype];
  const logProbabilities = runOnEveryMemoryKind([x], (input, out) => logSoftmax(input, { axis, out }));
  expectTensor(logProbabilities, dtype, shape, expected, { rtol, atol: rtol });
  const probabilities = runOnEveryMemoryKind([x], (input, out) => softmax(input, { axis, out }));
  expectTensor(probabilities, dtype, shape, expected.map(exp), { rtol, atol: UNDERFLOW_TOLERANCES[dtype] });
}

describe('softmax and logSoftmax', () => {
  test.each(FLOAT_DTYPES)('match the reference on %s', (dtype) => {
    checkProperty(30, (random) => {
      expectSoftmaxes(random.tensor(dtype, drawShape(random), { spread: 8, special: random.pickOne([0, 0.02]) }), 1);
    });
  });

  test.each([...MULTI_TILE_SHAPES, ...LONG_LINE_SHAPES])('match the reference on %d×%d×%d', (...shape) => {
    expectSoftmaxes(createRandom(1).tensor('float32', shape, { spread: 8 }), 1);
  });

  test.each([3, 21, 200])('give identical rows of %d the same bits', (length) => {
    const row = [...createRandom(2).tensor('float32', [length], { spread: 3 }).data];
    const { data } = softmax(tensor(Array(23).fill(row), { dtype: 'float32' }));
    expect(data.every((value, i) => value === data[i % length])).toBe(true);
  });

  test('are stable for large values', () => {
    expectTensor(softmax(Float32Array.of(3e38, 3e38, -3e38)), 'float32', [3], [0.5, 0.5, 0]);
    expectTensor(logSoftmax([1e4, 0]), 'float64', [2], [0, -1e4]);
  });

  test('underflow gradually', () => {
    expectTensor(softmax(Float32Array.of(0, -95, -104, -130, -500)), 'float32', [5], [1, exp(-95), 0, 0, 0], {
      rtol: 1e-3,
    });
    expectTensor(softmax([0, -720, -750]), 'float64', [3], [1, exp(-720), 0], { rtol: 1e-9 });
  });

  test('give -Infinity probability 0, and NaN for a row of only -Infinity', () => {
    const x = [
      [0, -Infinity],
      [-Infinity, -Infinity],
      [NAN, 0],
    ];
    expectTensor(softmax(x), 'float64', [3, 2], [1, 0, NAN, NAN, NAN, NAN]);
    expectTensor(logSoftmax(x), 'float64', [3, 2], [0, -Infinity, NAN, NAN, NAN, NAN]);
  });

  test('accept empty tensors, and reject integers and an invalid axis', () => {
    expectTensor(softmax(tensor([], { shape: [3, 0] })), 'float64', [3, 0], []);
    expectError(() => softmax(Int32Array.of(1)), TypeError, /softmax: x's dtype.*int32/);
    expectError(() => logSoftmax([[1]], { axis: 2 }), RangeError, /logSoftmax: axis.*received 2/);
  });
});
