import { type StoredDType, type Tensor, type TypedArray, tensor } from 'tensorlane';

export function countElements(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

export function findArrays(result: unknown): TypedArray[] {
  if (ArrayBuffer.isView(result)) return [result as TypedArray];
  return typeof result === 'object' && result !== null ? Object.values(result).flatMap(findArrays) : [];
}

/** Seeded fractions in [0, 1). */
export function createRandom(seed = 1): () => number {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Uniform values from `min` to `max`: by default -4 to 4 for floats, and 0 to 256 (wrapped) for integers. */
export function createRandomTensor<D extends StoredDType>(
  dtype: D,
  shape: readonly number[],
  range?: [min: number, max: number],
  seed = 1,
): Tensor<D> {
  const [min, max] = range ?? (dtype.startsWith('float') ? [-4, 4] : [0, 256]);
  const random = createRandom(seed);
  const values = new Float64Array(countElements(shape));
  for (let i = 0; i < values.length; i++) values[i] = min + random() * (max - min);
  return tensor(values, { dtype, shape });
}
