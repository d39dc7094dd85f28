import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { expectTensor, getValues } from '../../support/values.js';

export const createNoise = (random, length, dtype = 'float32') => random.tensor(dtype, [length], { spread: 8 });

/** Weights from 0.25 to 1. */
export const createWindow = (random, length) => Array.from({ length }, () => 0.25 + 0.75 * random.nextFloat());

/** A tolerance in proportion to the largest expected magnitude. */
export function getRelativeTolerance(values) {
  return { rtol: 2e-4, atol: 1e-6 * values.reduce((peak, value) => Math.max(peak, Math.abs(value)), 0) + 1e-12 };
}

export function expectMatchesReference(op, reference, x, options, tolerance) {
  const result = runOnEveryMemoryKind([x], (samples, out) => op(samples, { ...options, out }));
  const { shape, values } = reference(getValues(x), options);
  expectTensor(result, 'float32', shape, values, tolerance ?? getRelativeTolerance(values));
}

/** Pushes `samples` in chunks of random lengths, with or without a reused `out`, flushes, and returns all values. */
export function pushInChunks(random, stream, samples, outLength) {
  const maxChunkLength = random.pickOne([3, 130, samples.length + 1]);
  const options = random.nextBoolean() ? { out: new Float32Array(outLength) } : undefined;
  const results = [];
  for (let offset = 0; offset < samples.length;) {
    const end = offset + Math.floor(random.nextFloat() * (maxChunkLength + 1));
    results.push(getValues(stream.push(samples.subarray(offset, end), options)));
    offset = end;
  }
  results.push(getValues(stream.flush(options)));
  return results.flat();
}
