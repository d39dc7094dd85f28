import { powerToDb } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, countElements, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';

const { abs, log10, max } = Math;
const TOLERANCES = { float16: { rtol: 1e-3, atol: 1e-3 }, float32: { atol: 1e-4 }, float64: { atol: 1e-11 } };

function referencePowerToDb(x, { ref = 1, amin = 1e-10, topDb = 80 }) {
  const values = getValues(x);
  const matrixSize = countElements(x.shape.slice(-2));
  const convertToDb = (power) => 10 * log10(max(amin, power));
  const matrices = [];
  for (let offset = 0; offset < values.length; offset += matrixSize) {
    const matrix = values.slice(offset, offset + matrixSize);
    const maxDb = convertToDb(matrix.reduce((a, b) => max(a, b)));
    const referenceDb = ref === 'max' ? maxDb : convertToDb(abs(ref));
    matrices.push(matrix.map((power) => max(convertToDb(power), maxDb - topDb) - referenceDb));
  }
  return matrices.flat();
}

test('matches the reference implementation', () => {
  checkProperty(100, (random) => {
    const shapes = [[random.nextInt(0, 70)], [3, random.nextInt(1, 9), 5], [], [2, 3, 5470], [350, 7, 7]];
    const x = random.tensor(random.pickOne(FLOAT_DTYPES), random.pickOne(shapes));
    const options = {
      ref: random.pickOne([undefined, 'max', -0.5, 0]),
      amin: random.pickOne([undefined, 3, 1e-45]),
      topDb: random.pickOne([undefined, 0, 12.5, Infinity]),
    };
    const result = runOnEveryMemoryKind([x], (input, out) => powerToDb(input, { ...options, out }));
    expectTensor(result, x.dtype, x.shape, referencePowerToDb(x, options), TOLERANCES[x.dtype]);
  });
});

test('gives exactly 0 dB at the maximum', () => {
  expect(powerToDb(new Float32Array([0.1, 123.456]), { ref: 'max' }).data[1]).toBe(0);
});

test('propagates NaN through the maximum only', () => {
  const x = new Float32Array(40).fill(1).fill(Number.NaN, 5, 6);
  expect(powerToDb(x).data.every(Number.isNaN)).toBe(true);
  expect(powerToDb(x, { topDb: Infinity }).data.filter(Number.isNaN)).toHaveLength(1);
  expectTensor(powerToDb([Infinity, 1], { topDb: Infinity }), 'float64', [2], [Infinity, 0]);
});

test.each([
  [{ ref: 'min' }, RangeError, /ref must be a number or "max", received "min"/],
  [{ ref: null }, TypeError, /ref must be a number or "max", received null/],
  [{ ref: Number.NaN }, RangeError, /ref must be finite/],
  [{ amin: 0 }, RangeError, /amin must be positive/],
  [{ topDb: -1 }, RangeError, /topDb must be at least 0, received -1/],
])('throws for %j', (options, ErrorClass, pattern) => {
  expectError(() => powerToDb([1], options), ErrorClass, pattern);
});
