import { tensor } from 'tensorlane';

const { max, min } = Math;

export const RANGES = {
  uint4: [0, 15],
  int4: [-8, 7],
  uint8: [0, 255],
  int8: [-128, 127],
  uint16: [0, 65535],
  int16: [-32768, 32767],
  int32: [-(2 ** 31), 2 ** 31 - 1],
};

export const saturate = (value, dtype) => min(max(value, RANGES[dtype][0]), RANGES[dtype][1]);

/**
 * float32 values whose quotients by getScale(index) span a little more than `minQuotient` to `maxQuotient`. One in twenty is within
 * two ulps of a tie, so that many blocks have a single near-tie; a few are NaN or infinite.
 */
export function createNearTies(random, count, getScale, minQuotient, maxQuotient) {
  const values = new Float32Array(count);
  const bits = new Int32Array(values.buffer);
  for (let i = 0; i < count; i++) {
    const integer = minQuotient - 3 + Math.floor(random.nextFloat() * (maxQuotient - minQuotient + 6));
    const isNearTie = random.nextFloat() < 0.05;
    values[i] = (integer + (isNearTie ? 0.5 : random.nextFloat())) * Math.fround(getScale(i));
    if (isNearTie) bits[i] += Math.floor(5 * random.nextFloat()) - 2;
    if (random.nextFloat() < 0.003) values[i] = [Number.NaN, Infinity, -Infinity][i % 3];
  }
  return tensor(values);
}
