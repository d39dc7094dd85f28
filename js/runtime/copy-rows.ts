// Strided copies from an operand on the JavaScript heap.
import { copyArray, getBuffer, getByteOffset, getLength } from '../core/array-fields.js';
import { getDTypeCode, getElementShift, getStorageArrayType, type TypedArray } from '../core/dtype.js';
import { createView } from '../core/typed-array.js';
import type { StoredTensor } from './call.js';

/** Up to this length, a loop copies a row in less time than creating its view takes. */
const MAX_GATHERED_ROW_LENGTH = 16;
/** The cache lines of this many rows fit the L1 cache. */
const GATHER_BLOCK_ROWS = 256;

/** A range of an operand, in its storage class. A float16 operand may be a Float16Array, so it always needs a view. */
export function getOperandRange({ dtype, data }: StoredTensor, offset: number, length: number): TypedArray {
  return length === getLength(data) && dtype !== 'float16' ? data : createView(dtype, data, offset, length);
}

/**
 * A function of its own stays monomorphic, whatever the other dtypes in use. Four loads in a row overlap their cache
 * misses.
 */
function copyWordColumn(
  destination: Int32Array,
  start: number,
  destinationStride: number,
  source: Int32Array,
  sourceStart: number,
  stride: number,
  count: number,
): void {
  let index = start;
  let sourceIndex = sourceStart;
  for (let remaining = count >> 2; remaining > 0; remaining--) {
    const first = source[sourceIndex];
    const second = source[(sourceIndex + stride) | 0];
    sourceIndex = (sourceIndex + stride + stride) | 0;
    const third = source[sourceIndex];
    const fourth = source[(sourceIndex + stride) | 0];
    sourceIndex = (sourceIndex + stride + stride) | 0;
    destination[index] = first;
    destination[(index + destinationStride) | 0] = second;
    index = (index + destinationStride + destinationStride) | 0;
    destination[index] = third;
    destination[(index + destinationStride) | 0] = fourth;
    index = (index + destinationStride + destinationStride) | 0;
  }
  for (let i = 0; i < count % 4; i++) destination[index + i * destinationStride] = source[sourceIndex + i * stride];
}

/** Copies column by column, for a block of rows at a time, so that the inner loop is long. */
function gatherRows(
  destination: TypedArray,
  destinationStride: number,
  source: TypedArray,
  stride: number,
  length: number,
  rowCount: number,
): void {
  const isWords = source instanceof Int32Array;
  for (let row = 0; row < rowCount; row += GATHER_BLOCK_ROWS) {
    const count = Math.min(rowCount - row, GATHER_BLOCK_ROWS);
    for (let column = 0; column < length; column++) {
      const start = row * destinationStride + column;
      const sourceStart = row * stride + column;
      if (isWords)
        copyWordColumn(destination as Int32Array, start, destinationStride, source, sourceStart, stride, count);
      else
        for (let i = 0; i < count; i++) destination[start + i * destinationStride] = source[sourceStart + i * stride];
    }
  }
}

/** Copies `rowCount` rows of `length` elements. Only a single row may change its dtype. */
export function copyRows(
  destination: TypedArray,
  destinationOffset: number,
  destinationStride: number,
  operand: StoredTensor,
  offset: number,
  stride: number,
  length: number,
  rowCount: number,
): void {
  if (rowCount === 1) {
    copyArray(destination, getOperandRange(operand, offset, length), destinationOffset);
    return;
  }
  const { dtype, data } = operand;
  const dtypeCode = getDTypeCode(dtype);
  const elementBytes = 1 << getElementShift(dtypeCode);
  if (length <= MAX_GATHERED_ROW_LENGTH && length < rowCount) {
    const viewDType = elementBytes === 4 ? 'int32' : dtype;
    const target = createView(viewDType, destination, destinationOffset, (rowCount - 1) * destinationStride + length);
    const source = createView(viewDType, data, offset, (rowCount - 1) * stride + length);
    gatherRows(target, destinationStride, source, stride, length, rowCount);
    return;
  }
  const ArrayType = getStorageArrayType(dtypeCode);
  const buffer = getBuffer(data);
  const byteOffset = getByteOffset(data);
  for (let row = 0; row < rowCount; row++) {
    const source = new ArrayType(buffer, byteOffset + (offset + row * stride) * elementBytes, length);
    copyArray(destination, source, destinationOffset + row * destinationStride);
  }
}
