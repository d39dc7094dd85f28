import { copyArray } from '../../core/array-fields.js';
import { allocateOrThrow, createRangeError } from '../../core/errors.js';
import { MAX_ELEMENTS, type TensorFields } from '../../core/tensor.js';
import { ensureDType } from '../../inputs/convert.js';
import type { NativeModule } from '../../runtime/module.js';

/** At most this size, the runtime passes a tensor to WebAssembly with one copy and no call back. */
const MIN_CAPACITY = 1024;
/** Storage that exceeds this and is mostly unused is released. */
const MAX_IDLE_CAPACITY = 2 ** 16;

/** The samples that a stream's later outputs need: `size` elements of `storage`, from `offset`. */
export class SampleBuffer {
  storage: TensorFields<'float32'> = { dtype: 'float32', shape: [0], data: new Float32Array(0) };
  offset = 0;
  size = 0;

  /** Copies `chunk` after the buffered samples, and returns their total. They are added only by {@link commit}. */
  stage(op: string, chunk: TensorFields, module: NativeModule): number {
    const size = this.size + chunk.shape[0];
    if (size > MAX_ELEMENTS) {
      throw createRangeError(op, 'buffered length plus samples.length', `be at most ${MAX_ELEMENTS}`, size);
    }
    const { data } = ensureDType(op, 'samples', chunk, 'float32', module);
    const capacity = this.storage.shape[0];
    if (this.offset + size > capacity) {
      // Free space in proportion to the buffered samples amortizes the cost of moving them.
      const requiredCapacity = Math.min(size + (this.size >> 1), MAX_ELEMENTS);
      if (requiredCapacity > capacity) this.reallocate(op, Math.min(size + this.size, MAX_ELEMENTS));
      else this.storage.data.copyWithin(0, this.offset, this.offset + this.size);
      this.offset = 0;
    }
    copyArray(this.storage.data, data, this.offset + this.size);
    return size;
  }

  /** Keeps the first `size` samples, less those before index `firstNeeded`, and returns how many it dropped. */
  commit(op: string, size: number, firstNeeded: number): number {
    const droppedCount = Math.min(Math.max(firstNeeded, 0), size);
    this.offset += droppedCount;
    this.size = size - droppedCount;
    if (this.storage.shape[0] > MAX_IDLE_CAPACITY + 4 * this.size) this.reallocate(op, 2 * this.size);
    return droppedCount;
  }

  private reallocate(op: string, capacity: number): void {
    const data = allocateOrThrow(op, 'the buffered samples', () => new Float32Array(Math.max(capacity, MIN_CAPACITY)));
    data.set(this.storage.data.subarray(this.offset, this.offset + this.size));
    this.storage = { dtype: 'float32', shape: [data.length], data };
    this.offset = 0;
  }
}
