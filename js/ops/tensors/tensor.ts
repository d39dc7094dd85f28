import { DTYPES, type DType, isPacked } from '../../core/dtype.js';
import { createRangeError, formatList } from '../../core/errors.js';
import { parseInt32List, parseOneOf, parseShape } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import {
  countElements,
  type DTypeOf,
  type Scalar,
  type Tensor,
  type TensorFields,
  type TensorLike,
} from '../../core/tensor.js';
import { getArrayDType } from '../../core/typed-array.js';
import { convert, ensureDType } from '../../inputs/convert.js';
import { flattenNested } from '../../inputs/nested.js';
import { parseAnyTensor } from '../../inputs/parse-tensor.js';
import { tensorsModule } from '../../prebuilt/tensors.js';
import type { StoredTensor } from '../../runtime/call.js';

/** Options of {@link tensor}. */
export interface TensorOptions<D extends DType = DType> {
  /** A shape with the same number of elements. One size may be -1, and is then inferred. */
  shape?: readonly number[] | undefined;
  /** Converts the values as `cast` does. A bare `Uint8Array` with `'int4'` or `'uint4'` is read as packed data. */
  dtype?: D | undefined;
}

const OP = 'tensor';
const OPTIONS = ['shape', 'dtype'] as const;
const SCALAR_TYPES = ['number', 'bigint', 'boolean', 'string'];

/** Infers a size of -1, and validates `sizes` as a shape of `count` elements. */
function resolveShape(sizes: number[], count: number): number[] {
  const inferredAxis = sizes.indexOf(-1);
  if (sizes.lastIndexOf(-1) !== inferredAxis) {
    throw createRangeError(OP, 'shape', 'have at most one size of -1', formatList(sizes));
  }
  if (sizes.some((size) => size < -1))
    throw createRangeError(OP, 'shape', 'have no negative size but -1', formatList(sizes));
  const shape = sizes.slice();
  if (inferredAxis >= 0) {
    const knownCount = -countElements(sizes);
    if (knownCount === 0)
      throw createRangeError(OP, 'shape', 'not have both -1 and 0, which is ambiguous', formatList(sizes));
    shape[inferredAxis] = Math.floor(count / knownCount);
  }
  if (countElements(parseShape(OP, 'shape', shape)) !== count) {
    throw createRangeError(OP, 'shape', `have the data's ${count} elements`, formatList(sizes));
  }
  return shape;
}

function parseData(data: unknown, sizes: number[] | undefined, dtype: DType | undefined): TensorFields {
  if (Array.isArray(data)) return flattenNested(OP, 'data', data, dtype !== undefined);
  if (SCALAR_TYPES.includes(typeof data))
    return { ...flattenNested(OP, 'data', [data], dtype !== undefined), shape: [] };
  if (dtype === undefined || !isPacked(dtype) || getArrayDType(data) !== 'uint8')
    return parseAnyTensor(OP, 'data', data);
  // Only an explicit shape can say that the last nibble is spare.
  const shape = sizes && !sizes.includes(-1) ? sizes : [2 * (data as Uint8Array).length];
  return parseAnyTensor(OP, 'data', { data, dtype, shape });
}

/**
 * A tensor with its own memory, from any input form or from one value.
 *
 * @example
 * tensor([1, 2, 3, 4], { shape: [2, -1], dtype: 'int8' }).shape; // [2, 2]
 */
export function tensor<X extends TensorLike | Scalar, D extends DType = DTypeOf<X extends Scalar ? X[] : X>>(
  data: X,
  options?: TensorOptions<D>,
): Tensor<NoInfer<D>> {
  const { shape, dtype } = parseOptions(OP, options, OPTIONS);
  const sizes = shape === undefined ? undefined : parseInt32List(OP, 'shape', shape);
  const requestedDType = dtype === undefined ? undefined : parseOneOf(OP, 'dtype', dtype, DTYPES);
  const input = parseData(data, sizes, requestedDType);
  if (sizes) input.shape = resolveShape(sizes, countElements(input.shape));
  const result = ensureDType(OP, 'data', input, requestedDType ?? input.dtype, tensorsModule);
  if (result !== input || input.dtype === 'string' || Array.isArray(data)) return result as Tensor<D>;
  return convert(OP, input as StoredTensor, input.dtype, undefined, tensorsModule) as Tensor<D>;
}
