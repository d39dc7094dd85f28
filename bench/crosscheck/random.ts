import { createRandom } from '../harness/data.js';

export interface Generator {
  nextFloat(): number;
  /** Both bounds are inclusive. */
  nextInt(min: number, max: number): number;
  pickOne<const T>(values: readonly T[]): T;
}

export function createGenerator(seed: number): Generator {
  const nextFloat = createRandom(seed);
  const nextInt = (min: number, max: number): number => min + Math.floor(nextFloat() * (max - min + 1));
  return { nextFloat, nextInt, pickOne: (values) => values[nextInt(0, values.length - 1)] };
}
