import { normalize, tensor } from 'tensorlane';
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

function expectNormalized(x) {
  const expected = mapLines(x, 1, x.shape[1], (line) => {
    const norm = Math.max(Math.sqrt(computeSum(line.map((value) => value * value))), 1e-12);
    return line.map((value) => value / norm);
  });
  const y = runOnEveryMemoryKind([x], (input, out) => normalize(input, { axis: 1, out }));
  expectTensor(y, x.dtype, x.shape, expected, { rtol: RELATIVE_TOLERANCES[x.dtype] });
}

describe('normalize', () => {
  test.each(FLOAT_DTYPES)('matches the reference on %s', (dtype) => {
    checkProperty(30, (random) => {
      expectNormalized(random.tensor(dtype, drawShape(random), { special: random.pickOne([0, 0.02]) }));
    });
  });

  test.each([...MULTI_TILE_SHAPES, ...LONG_LINE_SHAPES])('matches the reference on %d×%d×%d', (...shape) => {
    expectNormalized(createRandom(1).tensor('float32', shape));
  });

  test('clamps the norm at 1e-12, and does not overflow on large float32 values', () => {
    expectTensor(normalize(new Float16Array(2)), 'float16', [2], [0, 0]);
    expectTensor(normalize([1e-13]), 'float64', [1], [0.1], { rtol: 1e-15 });
    expectTensor(normalize(Float32Array.of(3e30, 4e30)), 'float32', [2], [0.6, 0.8], { rtol: 1e-6 });
  });

  test('accepts empty tensors, and rejects integers', () => {
    expectTensor(normalize(tensor([], { shape: [0, 4] })), 'float64', [0, 4], []);
    expectError(() => normalize(Int8Array.of(1)), TypeError, /normalize: .*dtype.*int8/);
  });
});
