import { meanPool, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { computeSum, mapLines, RELATIVE_TOLERANCES } from '../../support/lines.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES, NUMERIC_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';

function expectMeans(x, mask) {
  const [sequenceCount, tokenCount, dimension] = x.shape;
  const isSelected = mask && getValues(mask).map((value) => Number(value) !== 0);
  let line = 0;
  const expected = mapLines(x, 1, 1, (tokens) => {
    const firstRow = Math.floor(line++ / dimension) * tokenCount;
    const selected = tokens.filter((_, token) => !mask || isSelected[firstRow + token]);
    return [computeSum(selected) / Math.max(selected.length, 1)];
  });
  const y = runOnEveryMemoryKind([x, mask], (input, inputMask, out) => meanPool(input, { mask: inputMask, out }));
  expectTensor(y, x.dtype, [sequenceCount, dimension], expected, { rtol: RELATIVE_TOLERANCES[x.dtype] });
}

describe('meanPool', () => {
  test.each(FLOAT_DTYPES)('matches the reference on %s', (dtype) => {
    checkProperty(40, (random) => {
      const shape = [random.nextInt(1, 5), random.nextInt(1, 40), random.nextInt(1, 40)];
      const x = random.tensor(dtype, shape, { special: random.pickOne([0, 0.02]) });
      const mask = random.tensor(random.pickOne(NUMERIC_DTYPES), shape.slice(0, 2), { spread: 1 });
      expectMeans(x, random.nextBoolean() ? mask : undefined);
    });
  });

  test.each([
    [3, 50, 385],
    [900, 7, 5],
    [2, 9000, 2],
    [2, 2, 16_385],
  ])('matches the reference on %d×%d×%d', (...shape) => {
    const random = createRandom(1);
    expectMeans(random.tensor('float32', shape), random.tensor('int64', shape.slice(0, 2), { spread: 1 }));
  });

  test('ignores masked tokens, even NaN, and gives zeros without tokens', () => {
    const x = tensor([1, Number.NaN, Infinity, 5], { shape: [2, 2, 1] });
    expectTensor(meanPool(x, { mask: tensor([7, 0, 0, 0], { shape: [2, 2] }) }), 'float64', [2, 1], [1, 0]);
    const out = Float64Array.of(9, 9);
    expectTensor(meanPool(tensor([], { shape: [1, 0, 2] }), { out }), 'float64', [1, 2], [0, 0]);
  });

  test('does not accumulate rounding error over a long sequence', () => {
    const x = tensor(new Float32Array(200_000).fill(0.1), { shape: [1, -1, 1] });
    expectTensor(meanPool(x), 'float32', [1, 1], [0.1], { rtol: 5e-7 });
  });

  test('rejects another rank, and a mask of another shape', () => {
    expectError(() => meanPool([[1]]), RangeError, /meanPool: x must have shape \[N, T, D\], received \[1, 1\]/);
    expectError(() => meanPool([[[1]]], { mask: [1] }), RangeError, /meanPool: mask must have shape \[1, 1\]/);
  });
});
