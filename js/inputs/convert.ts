import { type DType, getDTypeCode, type StoredDType } from '../core/dtype.js';
import { countElements, type TensorFields } from '../core/tensor.js';
import type { Out, StoredTensor } from '../runtime/call.js';
import { getAnyModule, type NativeModule } from '../runtime/module.js';
import { runOne } from '../runtime/run.js';

/** Node converts typed arrays in vector loops. Browsers use scalar ones, which are slower than tiles. */
const IS_HOST_VECTORIZED = 'Buffer' in globalThis;

/** A copy of x in another dtype, by the rules of `cast`. Every module has the binding. */
export function convert<D extends StoredDType>(
  op: string,
  x: StoredTensor,
  dtype: D,
  out?: Out,
  module: NativeModule = getAnyModule(),
): TensorFields<D> {
  return runOne(
    op,
    module,
    [x],
    (native) => native.cast(getDTypeCode(dtype), IS_HOST_VECTORIZED),
    out,
  ) as TensorFields<D>;
}

export function createTypeMismatchError(op: string, name: string, dtype: DType, received: string): TypeError {
  return new TypeError(`${op}: the types do not match: ${name} must be convertible to ${dtype}, received ${received}`);
}

/** x itself if it has that dtype, else a converted copy. Only strings and empty tensors convert to string. */
export function ensureDType<D extends DType>(
  op: string,
  name: string,
  x: TensorFields,
  dtype: D,
  module?: NativeModule,
): TensorFields<D> {
  if (x.dtype === dtype) return x as TensorFields<D>;
  if (x.dtype !== 'string' && dtype !== 'string') {
    return convert(op, x as StoredTensor, dtype as StoredDType, undefined, module) as TensorFields<D>;
  }
  if (dtype === 'string' && countElements(x.shape) === 0) {
    return { dtype, shape: x.shape, data: [] as string[] } as TensorFields<D>;
  }
  throw createTypeMismatchError(op, name, dtype, x.dtype);
}
