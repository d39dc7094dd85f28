import { packBits, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { mapLines } from '../../support/lines.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, NUMERIC_DTYPES, TILE_EDGES } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';

function expectPacked(x) {
  const byteCount = Math.ceil(x.shape[1] / 8);
  const expected = mapLines(x, 1, byteCount, (line) => {
    const bytes = Array(byteCount).fill(0);
    for (let i = 0; i < line.length; i++) if (line[i] > 0) bytes[i >> 3] |= 0x80 >> (i % 8);
    return bytes;
  });
  const y = runOnEveryMemoryKind([x], (input, out) => packBits(input, { out }));
  expectTensor(y, 'uint8', [x.shape[0], byteCount], expected);
}

describe('packBits', () => {
  test.each(NUMERIC_DTYPES)('matches the reference on %s', (dtype) => {
    checkProperty(12, (random) => {
      expectPacked(random.tensor(dtype, [random.nextInt(1, 5), random.nextInt(1, 80)], { spread: 2, special: 0.05 }));
    });
  });

  test.each([...TILE_EDGES.map((length) => [2, length]), [2000, 13], [90, 384]])(
    'matches the reference on %d×%d',
    (...shape) => {
      expectPacked(createRandom(1).tensor('float32', shape));
    },
  );

  test('sets the bit of the smallest positive value, and not of zero or NaN', () => {
    expectTensor(packBits([Number.MIN_VALUE, 0, -0, Number.NaN]), 'uint8', [1], [0x80]);
  });

  test('accepts empty tensors, and rejects rank 0', () => {
    expectTensor(packBits(tensor([], { shape: [0, 9] })), 'uint8', [0, 2], []);
    expectError(() => packBits(tensor([1], { shape: [] })), RangeError, /packBits: x must have rank at least 1/);
  });
});
