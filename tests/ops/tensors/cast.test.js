import { cast, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, NUMERIC_DTYPES, TILE_EDGES, VECTOR_EDGES } from '../../support/random.js';
import { decodeFloat16, expectTensor, getValues, roundToFloat16 } from '../../support/values.js';

const { fround, trunc } = Math;
const toBigInt = BigInt;
const toNumber = Number;

/** Keeps 53 bits and folds the rest into the last, so that a later rounding is the only one. */
function roundToOdd(integer) {
  if (integer < 0n) return -roundToOdd(-integer);
  return integer < 2n ** 53n ? toNumber(integer) : toNumber((integer >> 11n) | (integer & 2047n ? 1n : 0n)) * 2048;
}

function referenceCast(value, dtype) {
  if (dtype === 'bool') return value === 0 || value === 0n ? 0 : 1;
  if (dtype === 'float64') return toNumber(value);
  const number = typeof value === 'bigint' ? roundToOdd(value) : value;
  if (dtype === 'float32') return fround(number);
  if (dtype === 'float16') return roundToFloat16(number);
  const integer = typeof value === 'bigint' ? value : toBigInt(toNumber.isFinite(value) ? trunc(value) : 0);
  const bits = toNumber(dtype.slice(dtype.indexOf('t') + 1));
  const wrapped = dtype.startsWith('u') ? toBigInt.asUintN(bits, integer) : toBigInt.asIntN(bits, integer);
  return bits === 64 ? wrapped : toNumber(wrapped);
}

function expectCast(x, dtype) {
  const result = runOnEveryMemoryKind([x], (input, out) => cast(input, { dtype, out }));
  expectTensor(
    result,
    dtype,
    x.shape,
    getValues(x).map((value) => referenceCast(value, dtype)),
  );
}

describe.each(NUMERIC_DTYPES)('cast from %s', (sourceDType) => {
  const random = createRandom(1);

  test('matches the reference for every dtype, on typical values and on arbitrary bits', () => {
    for (const dtype of NUMERIC_DTYPES) {
      const x = random.tensor(sourceDType, [200 + random.pickOne(VECTOR_EDGES)], { spread: 70000, special: 0.01 });
      expectCast(x, dtype);
      const bytes = new Uint8Array(x.data.buffer);
      if (sourceDType !== 'bool') bytes.set(bytes.map(() => random.nextInt(0, 255)));
      expectCast(x, dtype);
    }
  });

  test('matches the reference at the boundaries of vectors and tiles', () => {
    checkProperty(15, (random) => {
      const length = random.pickOne(VECTOR_EDGES);
      expectCast(random.tensor(sourceDType, [length]), random.pickOne(NUMERIC_DTYPES));
    });
    expectCast(random.tensor(sourceDType, [random.pickOne(TILE_EDGES)]), random.pickOne(NUMERIC_DTYPES));
  });
});

test('every float16 widens exactly and round-trips', () => {
  const halves = { dtype: 'float16', shape: [65536], data: Uint16Array.from({ length: 65536 }, (_, bits) => bits) };
  const floats = cast(halves, { dtype: 'float32' });
  expectTensor(floats, 'float32', [65536], getValues(halves));
  expectTensor(cast(floats, { dtype: 'float16' }), 'float16', [65536], getValues(halves));
  expect(cast([-0], { dtype: 'float16' }).data[0]).toBe(-0);
});

test.each([
  ['float32', 2 ** -23],
  ['float64', 2 ** -50],
])('%s rounds once to float16, at and beside every tie', (sourceDType, epsilon) => {
  const ties = Array.from(
    { length: 0x7c00 },
    (_, bits) => (decodeFloat16(bits) + Math.min(decodeFloat16(bits + 1), 65536)) / 2,
  );
  const x = tensor(
    ties.flatMap((tie) => [tie, -tie * (1 + epsilon), tie * (1 - epsilon)]),
    { dtype: sourceDType },
  );
  expectTensor(cast(x, { dtype: 'float16' }), 'float16', x.shape, getValues(x).map(roundToFloat16));
});

test('int64 rounds once to float32', () => {
  expect(cast([2n ** 60n + 2n ** 36n + 1n], { dtype: 'float32' }).data[0]).toBe(2 ** 60 + 2 ** 37);
});

test('only numeric dtypes cast', () => {
  expectError(() => cast(['a'], { dtype: 'int8' }), TypeError, 'string');
  expectError(() => cast([1], { dtype: 'int4' }), RangeError, 'dtype', 'int4');
  expectError(() => cast([1], {}), TypeError, 'dtype', 'undefined');
});
