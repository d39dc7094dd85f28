import { NUMERIC_DTYPES, type StoredDType } from '../core/dtype.js';
import { createTypeError } from '../core/errors.js';
import type { StoredTensor } from '../runtime/call.js';
import { parseTensor } from './parse-tensor.js';

const DTYPES = /* @__PURE__ */ NUMERIC_DTYPES.filter((dtype) => dtype !== 'bool' && dtype !== 'float16');

/** A tensor of integers. Plain arrays arrive as float64, so floats pass where every value is an integer. */
export function parseIntegerTensor(
  op: string,
  name: string,
  value: unknown,
  dtypes: readonly StoredDType[] = DTYPES,
): StoredTensor {
  const tensor = parseTensor(op, name, value, dtypes);
  if (tensor.dtype === 'float64' || tensor.dtype === 'float32') {
    const { data } = tensor;
    for (let i = 0; i < data.length; i++) {
      if (!Number.isInteger(data[i])) throw createTypeError(op, `${name}[${i}]`, 'an integer', data[i]);
    }
  }
  return tensor;
}
