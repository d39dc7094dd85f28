import * as fc from 'fast-check';
import { tensor } from 'tensorlane';

export const FLOAT_DTYPES = ['float32', 'float64', 'float16'];
export const INTEGER_DTYPES = ['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'];
export const NUMERIC_DTYPES = [...FLOAT_DTYPES, ...INTEGER_DTYPES, 'bool'];

export const TILE_BYTES = 64 * 1024;
/** Lengths around the boundaries of vectors and of blocks of vectors. */
export const VECTOR_EDGES = [0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65];
/** Lengths around the boundaries of tiles of 4-byte elements, and past the first tile of bytes. */
export const TILE_EDGES = [TILE_BYTES / 4 - 1, TILE_BYTES / 4, TILE_BYTES / 4 + 1, TILE_BYTES + 17];

const SPECIAL_VALUES = [Number.NaN, Infinity, -Infinity];

export const countElements = (shape) => shape.reduce((count, size) => count * size, 1);

function createGenerator(nextFloat, nextInt) {
  /** Multiples of 1/4 (truncated for integers) within ±spread. `special` is the fraction of NaN and ±Infinity. */
  const createTensor = (dtype, shape, { spread = 100, special = 0 } = {}) => {
    const values = new Float64Array(countElements(shape)).map(() =>
      special > 0 && nextFloat() < special
        ? SPECIAL_VALUES[Math.floor(nextFloat() * SPECIAL_VALUES.length)]
        : (Math.floor(nextFloat() * (8 * spread + 1)) - 4 * spread) / 4,
    );
    return tensor(dtype === 'bool' ? values.map((value) => value > 0) : values, { dtype, shape });
  };
  return {
    nextFloat,
    /** Both bounds are inclusive. */
    nextInt,
    nextBoolean: () => nextInt(0, 1) === 1,
    pickOne: (values) => values[nextInt(0, values.length - 1)],
    tensor: createTensor,
  };
}

/** A seeded generator, for bulk data and for fixed cases. */
export function createRandom(seed) {
  const { imul } = Math;
  let state = seed;
  const nextFloat = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
  return createGenerator(nextFloat, (min, max) => min + ((nextFloat() * (max - min + 1)) >>> 0));
}

/**
 * Checks a property with fast-check, on `runCount` seeded cases. `predicate` receives a generator like
 * {@link createRandom}'s, whose `nextInt`, `nextBoolean` and `pickOne` are fast-check draws: a failure shrinks to the
 * smallest sizes and first options that still fail. Use `nextFloat` and `tensor` for bulk data, which do not shrink.
 */
export function checkProperty(runCount, predicate) {
  let completedCount = 0;
  let failure;
  const property = fc.property(fc.gen(), fc.noShrink(fc.integer()), (draw, dataSeed) => {
    try {
      predicate(createGenerator(createRandom(dataSeed).nextFloat, (min, max) => draw(fc.integer, { min, max })));
      completedCount++;
    } catch (error) {
      failure = { error, counterexample: `draws ${fc.stringify(draw)}, data seed ${dataSeed}` };
      throw error;
    }
  });
  // fast-check runs and shrinks a synchronous predicate synchronously, but reports through a promise, which a test
  // could forget to await. The last failure is the shrunk one, so that is thrown here instead.
  fc.assert(property, { seed: 1, numRuns: runCount, unbiased: true }).catch(() => {});
  if (failure)
    throw new Error(`Property failed for ${failure.counterexample}: ${failure.error}`, { cause: failure.error });
  if (completedCount !== runCount) throw new Error(`Expected ${runCount} synchronous runs, received ${completedCount}`);
}
