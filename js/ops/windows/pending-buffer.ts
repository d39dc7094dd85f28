import { copyArray, getBuffer } from '../../core/array-fields.js';
import {
  getDTypeCode,
  getStorageArrayType,
  type NumericDType,
  type TypedArray,
  type TypedArrayConstructor,
} from '../../core/dtype.js';
import { allocateCopy, allocateZeros } from '../../runtime/results.js';

/** The spare capacity of new storage, in elements, so that small chunks rarely move the buffered ones. */
const MIN_SPARE_LENGTH = 2048;
/** Storage is released once its unused part exceeds this, and several times the buffered length. */
const MAX_SPARE_LENGTH = 2 ** 18;

/** A queue of the numeric elements that later windows need. Appending takes amortized linear time. */
export class PendingBuffer {
  /** The buffered elements are `storage[start]` to `storage[start + length - 1]`. */
  private storage: TypedArray;
  private start = 0;
  // Reading these from `storage` would slow every push of a small chunk.
  private readonly ArrayType: TypedArrayConstructor;
  private buffer: ArrayBufferLike | undefined;
  private capacity = 0;
  readonly elementBytes: number;
  length = 0;

  constructor(
    op: string,
    readonly dtype: NumericDType,
  ) {
    this.ArrayType = getStorageArrayType(getDTypeCode(dtype));
    this.elementBytes = this.ArrayType.BYTES_PER_ELEMENT;
    this.storage = allocateZeros(op, getDTypeCode(dtype), 0);
  }

  /** Writes `chunk` after the buffered elements. They do not count as buffered until {@link commit}. */
  stage(op: string, chunk: TypedArray, chunkLength: number): void {
    const { length, capacity } = this;
    const totalLength = length + chunkLength;
    if (this.start + totalLength > capacity) {
      const buffered = this.getRange(0, length);
      if (totalLength + length > capacity) {
        this.setStorage(
          allocateZeros(op, getDTypeCode(this.dtype), totalLength + Math.max(2 * length, MIN_SPARE_LENGTH)),
        );
      }
      copyArray(this.storage, buffered, 0);
      this.start = 0;
    }
    copyArray(this.storage, chunk, this.start + length);
  }

  /** A view of buffered and staged elements. */
  getRange(offset: number, length: number): TypedArray {
    this.buffer ??= getBuffer(this.storage);
    return new this.ArrayType(this.buffer, (this.start + offset) * this.elementBytes, length);
  }

  /** Drops the first `dropCount` of the `totalLength` buffered and staged elements, and buffers the others. */
  commit(op: string, dropCount: number, totalLength: number): void {
    const length = totalLength - dropCount;
    if (this.capacity > MAX_SPARE_LENGTH + 4 * length) {
      this.setStorage(allocateCopy(op, getDTypeCode(this.dtype), this.getRange(dropCount, length)));
      this.start = 0;
    } else {
      this.start += dropCount;
    }
    this.length = length;
  }

  private setStorage(storage: TypedArray): void {
    this.storage = storage;
    this.buffer = undefined;
    this.capacity = storage.length;
  }
}
