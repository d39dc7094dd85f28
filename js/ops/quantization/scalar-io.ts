// The quantization ops return a number if their input is a number.
import { type DType, isPacked, type StoredDType } from '../../core/dtype.js';
import type { Tensor } from '../../core/tensor.js';
import { convert } from '../../inputs/convert.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import type { StoredTensor } from '../../runtime/call.js';

/** A number where the input is one, and otherwise a tensor. */
export type NumberOrTensor<X, D extends DType> = X extends number ? number : Tensor<D>;

export function parseNumberOrTensor(
  op: string,
  name: string,
  value: unknown,
  dtypes: readonly StoredDType[],
): StoredTensor | number {
  return typeof value === 'number' ? value : parseTensor(op, name, value, dtypes);
}

function getScalarValue(op: string, x: StoredTensor): number | bigint {
  return (x.dtype === 'float16' || isPacked(x.dtype) ? convert(op, x, 'float32') : x).data[0];
}

export function unwrapIfScalarInput<X, D extends DType>(
  op: string,
  input: X,
  result: StoredTensor,
): NumberOrTensor<X, D> {
  return (typeof input === 'number' ? getScalarValue(op, result) : result) as NumberOrTensor<X, D>;
}
