import { getDTypeCode, getStorageArrayType, type StoredDType } from '../core/dtype.js';
import { allocateOrThrow } from '../core/errors.js';
import type { TensorFields } from '../core/tensor.js';
import { Engine } from './engine.js';
import { Heap, TENSORS_START } from './heap.js';
import { requireSimd } from './module.js';
import { registerArray } from './workspace-registry.js';

/**
 * A zeroed 1-D tensor in a WebAssembly memory of its own, for large state that outlives a call, such as a language
 * model. A call that has it as an operand runs in that memory, so it is never copied, and it is garbage collected like
 * any object. Engines limit the number of live memories, so small or short-lived state belongs in plain arrays.
 *
 * The memory grows with scratch, which replaces `data`: read that property anew after each call.
 */
export function createPersistentTensor<D extends StoredDType>(op: string, dtype: D, length: number): TensorFields<D> {
  const ArrayType = getStorageArrayType(getDTypeCode(dtype));
  const bytes = length * ArrayType.BYTES_PER_ELEMENT;
  requireSimd();
  const heap = allocateOrThrow(op, `${bytes} bytes`, () => new Heap(bytes));
  const engine = new Engine(heap);
  const tensor = { dtype, shape: [length] } as TensorFields<D>;
  heap.onGrow = () => {
    tensor.data = new ArrayType(heap.buffer, TENSORS_START, length) as TensorFields<D>['data'];
    registerArray(engine, tensor.data);
  };
  heap.onGrow();
  return tensor;
}
