import { type DType, isPacked } from '../../core/dtype.js';
import { createRangeError, formatList } from '../../core/errors.js';
import type { DTypeOf, Scalar, TensorLike } from '../../core/tensor.js';
import { ensureDType } from '../../inputs/convert.js';
import { parseAnyTensor } from '../../inputs/parse-tensor.js';
import { checkPlainSize } from '../../inputs/strings.js';
import { tensorsModule } from '../../prebuilt/tensors.js';

/** The JavaScript type of a dtype's values. */
export type ValueOf<D extends DType> = D extends 'string'
  ? string
  : D extends 'bool'
    ? boolean
    : D extends 'int64' | 'uint64'
      ? bigint
      : number;

/** One value, or arrays of them to any depth. */
export type Nested<T> = T | Nested<T>[];

/**
 * The result of {@link toArray}. Its depth is the tensor's rank, which types do not track, so each level can be used
 * both as an array and as a value.
 */
export type NestedValues<T> = NestedValues<T>[] & T;

const OP = 'toArray';
/** An engine aborts when its heap is full. This limit fits a 1 GiB heap, and allows a flat array of 2^25 floats. */
const MAX_HEAP_BYTES = 576 * 1024 * 1024;
/** The sizes of V8's objects, without pointer compression. */
const ARRAY_BYTES = 48;
const SLOT_BYTES = 8;
const BIGINT_BYTES = 24;
/** An array's slots are reallocated when it receives its first number that is not a small integer. */
const DOUBLE_BYTES = 8;

function getValueBytes(dtype: DType): number {
  if (dtype === 'int64' || dtype === 'uint64') return BIGINT_BYTES;
  return dtype.startsWith('float') || dtype.endsWith('int32') ? DOUBLE_BYTES : 0;
}

/** Throws if the nested arrays would exhaust the heap. Even an empty tensor can need many arrays. */
function validateResultSize(dtype: DType, shape: number[]): void {
  let count = 1;
  let bytes = 0;
  for (const size of shape) {
    bytes += count * (ARRAY_BYTES + size * SLOT_BYTES);
    count *= size;
    checkPlainSize(OP, shape, count);
  }
  bytes += count * getValueBytes(dtype);
  if (bytes <= MAX_HEAP_BYTES) return;
  const received = `${dtype} of shape ${formatList(shape)}, which needs ${bytes}`;
  throw createRangeError(OP, 'x', `need at most ${MAX_HEAP_BYTES} bytes as nested arrays`, received);
}

/** Numbers have their own allocation site: an array that has held anything else boxes each double. */
function copyNumbers(data: ArrayLike<number>, offset: number, length: number): number[] {
  const row: number[] = new Array(length);
  for (let i = 0; i < length; i++) row[i] = data[offset + i];
  return row;
}

function copyValues(data: ArrayLike<Scalar>, offset: number, length: number, isBool: boolean): Scalar[] {
  const row: Scalar[] = new Array(length);
  for (let i = 0; i < length; i++) row[i] = isBool ? data[offset + i] !== 0 : data[offset + i];
  return row;
}

/**
 * A tensor's values as nested arrays: numbers (for float16, int4 and uint4 too), bigints, booleans or strings.
 * A tensor of rank 0 gives its one value.
 *
 * @example
 * toArray(full([2, 2], 1.5, { dtype: 'float16' })); // [[1.5, 1.5], [1.5, 1.5]]
 */
export function toArray<X extends TensorLike>(x: X): NestedValues<ValueOf<DTypeOf<X>>> {
  const input = parseAnyTensor(OP, 'x', x);
  const { dtype, shape } = input;
  validateResultSize(dtype, shape);
  const { data } =
    dtype === 'float16' || isPacked(dtype) ? ensureDType(OP, 'x', input, 'float32', tensorsModule) : input;
  const copyRow = (index: number, length: number): Scalar[] =>
    dtype !== 'bool' && typeof data[0] === 'number'
      ? copyNumbers(data as ArrayLike<number>, index * length, length)
      : copyValues(data, index * length, length, dtype === 'bool');
  const buildLevel = (axis: number, index: number): Nested<Scalar> => {
    const length = shape[axis];
    if (axis === shape.length - 1) return copyRow(index, length);
    const level: Nested<Scalar>[] = new Array(length);
    for (let i = 0; i < length; i++) level[i] = buildLevel(axis + 1, index * length + i);
    return level;
  };
  return (shape.length === 0 ? copyRow(0, 1)[0] : buildLevel(0, 0)) as NestedValues<ValueOf<DTypeOf<X>>>;
}
