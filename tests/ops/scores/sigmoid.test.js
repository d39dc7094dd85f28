import { sigmoid } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { RELATIVE_TOLERANCES } from '../../support/lines.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, FLOAT_DTYPES, TILE_EDGES, VECTOR_EDGES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';

const { exp } = Math;

describe('sigmoid', () => {
  test.each(FLOAT_DTYPES)('matches the reference on %s', (dtype) => {
    checkProperty(25, (random) => {
      const shape = [1, random.pickOne([...VECTOR_EDGES, ...TILE_EDGES.slice(0, 3)])];
      const x = random.tensor(dtype, shape, { spread: 30, special: 0.02 });
      const y = runOnEveryMemoryKind([x], (input, out) => sigmoid(input, { out }));
      const expected = getValues(x).map((value) => 1 / (1 + exp(-value)));
      expectTensor(y, dtype, shape, expected, {
        rtol: RELATIVE_TOLERANCES[dtype],
        atol: dtype === 'float16' ? 1e-7 : 0,
      });
    });
  });

  test('keeps its relative accuracy for very negative inputs, and saturates exactly', () => {
    expectTensor(sigmoid(Float32Array.of(-87)), 'float32', [1], [exp(-87)], { rtol: 1e-5 });
    expectTensor(sigmoid([-700]), 'float64', [1], [exp(-700)], { rtol: 1e-12 });
    expectTensor(sigmoid(Float32Array.of(-3e38, -200, 0, 20, 3e38)), 'float32', [5], [0, 0, 0.5, 1, 1]);
  });

  test('rejects integers', () => {
    expectError(() => sigmoid(Int8Array.of(1)), TypeError, /sigmoid: .*dtype.*int8/);
  });
});
