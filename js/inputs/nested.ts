import type { DType } from '../core/dtype.js';
import { allocateOrThrow, createRangeError, createTypeError, describeValue } from '../core/errors.js';
import { isList, parseShape } from '../core/guards.js';
import { countElements, MAX_RANK, type TensorFields } from '../core/tensor.js';
import { checkPlainSize } from './strings.js';

const LEAF_TYPES: Readonly<Record<string, { dtype: DType; allocate(count: number): unknown } | undefined>> = {
  number: { dtype: 'float64', allocate: (count) => new Float64Array(count) },
  bigint: { dtype: 'int64', allocate: (count) => new BigInt64Array(count) },
  boolean: { dtype: 'bool', allocate: (count) => new Uint8Array(count) },
  string: { dtype: 'string', allocate: () => [] },
};

const INT64_END = 2n ** 63n;

function formatPath(name: string, shape: readonly number[], flatIndex: number): string {
  let path = '';
  for (let axis = shape.length - 1, remaining = flatIndex; axis >= 0; axis--) {
    path = `[${remaining % shape[axis]}]${path}`;
    remaining = Math.floor(remaining / shape[axis]);
  }
  return name + path;
}

/**
 * Rectangular nested arrays as a tensor: float64, int64, bool or string, by their first leaf.
 * Where a cast follows, `allowsUint64` lets bigints of 2^63 and more make it uint64.
 */
export function flattenNested(
  op: string,
  name: string,
  nested: ArrayLike<unknown>,
  allowsUint64 = false,
): TensorFields {
  const sizes: number[] = [];
  let firstLeaf: unknown = nested;
  while (isList(firstLeaf) && sizes.length <= MAX_RANK) {
    sizes.push(firstLeaf.length);
    firstLeaf = firstLeaf.length > 0 ? firstLeaf[0] : 0;
  }
  const shape = parseShape(op, `${name}'s shape`, sizes);
  const kind = typeof firstLeaf;
  const leafType = LEAF_TYPES[kind];
  if (!leafType)
    throw createTypeError(op, formatPath(name, shape, 0), 'a number, bigint, boolean or string', firstLeaf);
  if (kind === 'string') checkPlainSize(op, shape);
  const data = allocateOrThrow(op, name, () => leafType.allocate(countElements(shape))) as unknown[];
  let filledCount = 0;
  let minBigInt = 0n;
  let maxBigInt = 0n;

  const visit = (list: unknown, axis: number, flatIndex: number): void => {
    const length = shape[axis];
    if (!isList(list) || list.length !== length) {
      const path = formatPath(name, shape.slice(0, axis), flatIndex);
      const rule = `an array of length ${length}, for a rectangular tensor`;
      if (isList(list)) throw createRangeError(op, path, `be ${rule}`, `length ${list.length}`);
      throw typeof list === kind
        ? createRangeError(op, path, `be ${rule}`, describeValue(list))
        : createTypeError(op, path, rule, list);
    }
    if (axis < shape.length - 1) {
      for (let i = 0; i < length; i++) visit(list[i], axis + 1, flatIndex * length + i);
      return;
    }
    for (let i = 0; i < length; i++) {
      const leaf = list[i];
      if (typeof leaf !== kind) {
        const path = formatPath(name, shape, filledCount);
        if (isList(leaf))
          throw createRangeError(op, path, `be a ${kind}, for a rectangular tensor`, describeValue(leaf));
        throw createTypeError(op, path, `a ${kind}, like element 0`, leaf);
      }
      if (typeof leaf === 'bigint') {
        if (leaf < minBigInt) minBigInt = leaf;
        if (leaf > maxBigInt) maxBigInt = leaf;
      }
      data[filledCount++] = leaf;
    }
  };
  visit(nested, 0, 0);

  if (minBigInt >= -INT64_END && maxBigInt < INT64_END) return { dtype: leafType.dtype, shape, data } as TensorFields;
  if (allowsUint64 && minBigInt === 0n && maxBigInt < 2n * INT64_END) {
    return { dtype: 'uint64', shape, data: new BigUint64Array((data as unknown as BigInt64Array<ArrayBuffer>).buffer) };
  }
  throw createRangeError(
    op,
    name,
    `fit int64${allowsUint64 ? ' or uint64' : ''}`,
    minBigInt < -INT64_END ? minBigInt : maxBigInt,
  );
}
