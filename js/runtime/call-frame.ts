// The JavaScript side of cpp/wasm/call_frame.h. Every call runs this, so it makes one pass over each operand.
import { copyArray, getLength } from '../core/array-fields.js';
import { getDTypeCode, getElementShift, getStoredLength, type TypedArray } from '../core/dtype.js';
import { createView, mayOverlap } from '../core/typed-array.js';
import {
  CALL_FRAME_ADDRESS,
  DESCRIPTOR_ABSENT,
  DESCRIPTOR_ARRAY,
  DESCRIPTOR_BYTES,
  DESCRIPTOR_NUMBER,
  MAX_STAGED_BYTES,
} from '../prebuilt/common.js';
import type { Call } from './call.js';
import type { Heap } from './heap.js';
import { allocateCopy } from './results.js';
import type { Location } from './workspace-registry.js';

/** Indices into `Heap.words`. */
const OPERANDS = CALL_FRAME_ADDRESS >> 2;
const OUT_DTYPE = OPERANDS + 1;
const OUT_LENGTH = OPERANDS + 2;
const OUT_POINTER = OPERANDS + 3;
const OPERAND_COUNT = OPERANDS + 4;
const SCRATCH_TOP = OPERANDS + 5;
const RESULT_COUNT = OPERANDS + 6;
const RESULTS = OPERANDS + 8;
/** Offsets in a descriptor. Its word 0 is the header: kind | dtype << 8 | rank << 16. */
const POINTER = 1;
const DIMS = 2;
const DESCRIPTOR_WORDS = DESCRIPTOR_BYTES >> 2;
const STORED_LENGTH = DESCRIPTOR_WORDS - 2;
/** Small inputs are staged in the upper half of slot 0, until it is full. */
const STAGED_INPUTS_START = 2 ** 16;
const STAGED_INPUTS_END = 2 ** 17 - MAX_STAGED_BYTES;
/** Any heap has scratch for this many descriptors. */
const MAX_UNRESERVED_OPERANDS = 1024;

function createResizeError(op: string, index: number, expected: number, actual: number): RangeError {
  return new RangeError(
    `${op}: input ${index} was detached or resized during the call: expected data.length ${expected}, received ${actual}`,
  );
}

/** 0 unless the array is in `heap`. */
function getAddress(heap: Heap, location: Location | undefined): number {
  return location !== undefined && location.engine.heap === heap ? location.address : 0;
}

function overlapsOut(
  data: TypedArray,
  location: Location | undefined,
  out: TypedArray,
  outLocation: Location | undefined,
): boolean {
  if (location === undefined || outLocation === undefined) return mayOverlap(data, out);
  return (
    location.engine === outLocation.engine &&
    location.address < outLocation.address + outLocation.byteLength &&
    outLocation.address < location.address + location.byteLength
  );
}

/** The descriptors of operands are the first allocation in scratch. */
export function initializeCallFrame(heap: Heap): void {
  heap.words[OPERANDS] = heap.scratchStart;
}

/** Describes the call's operands and `out`. */
export function writeCallFrame(heap: Heap, call: Call): void {
  const { operands, locations, out, outLocation } = call;
  const operandCount = operands.length;
  const scratchTop = heap.scratchStart + ((operandCount * DESCRIPTOR_BYTES + 63) & ~63);
  if (operandCount > MAX_UNRESERVED_OPERANDS) heap.reserve(scratchTop);
  const { words } = heap;
  words[RESULT_COUNT] = 0;
  words[SCRATCH_TOP] = scratchTop;
  words[OPERAND_COUNT] = operandCount;
  if (out === undefined) {
    words[OUT_DTYPE] = -1;
  } else {
    const length = getLength(out.data);
    words[OUT_DTYPE] = getDTypeCode(out.dtype);
    words[OUT_LENGTH] = (length | 0) === length ? length : -1;
    words[OUT_POINTER] = getAddress(heap, outLocation);
  }

  let stagingAddress = STAGED_INPUTS_START;
  let start = heap.scratchStart >> 2;
  for (let index = 0; index < operandCount; index++, start = (start + DESCRIPTOR_WORDS) | 0) {
    const operand = operands[index];
    if (operand === undefined) {
      words[start] = DESCRIPTOR_ABSENT;
    } else if (typeof operand === 'number') {
      words[start] = DESCRIPTOR_NUMBER | (getDTypeCode('float64') << 8);
      heap.view.setFloat64(4 * (start + DIMS), operand, true);
    } else if (Array.isArray(operand)) {
      words[start] = DESCRIPTOR_ARRAY | (operand.length << 16);
      for (let i = 0; i < operand.length; i++) words[(start + DIMS + i) | 0] = operand[i];
    } else {
      const { dtype, shape, data } = operand;
      const dtypeCode = getDTypeCode(dtype);
      words[start] = DESCRIPTOR_ARRAY | (dtypeCode << 8) | (shape.length << 16);
      let count = 1;
      for (let axis = 0; axis < shape.length; axis++) {
        const size = shape[axis];
        words[(start + DIMS + axis) | 0] = size;
        count = Math.imul(count, size);
      }
      // A getter may have detached or resized the array since it was parsed.
      const length = getLength(data);
      if (length !== getStoredLength(dtype, count)) {
        throw createResizeError(call.op, index, getStoredLength(dtype, count), length);
      }
      const location = locations === undefined ? undefined : locations[index];
      const shift = getElementShift(dtypeCode);
      let address = getAddress(heap, location);
      if (address === 0 && length <= MAX_STAGED_BYTES >> shift && stagingAddress <= STAGED_INPUTS_END) {
        address = stagingAddress;
        stagingAddress = (address + (length << shift) + 15) & ~15;
        if (length > 0) {
          copyArray(heap.views[dtypeCode], dtype === 'float16' ? createView(dtype, data) : data, address >> shift);
        }
      } else if (out !== undefined && overlapsOut(data, location, out.data, outLocation)) {
        // No kernel may see aliasing.
        operand.data = allocateCopy(call.op, dtypeCode, createView(dtype, data));
        address = 0;
      }
      words[(start + POINTER) | 0] = address;
    }
  }
}

/** One more than the highest index of a result that the C++ has opened. */
export function getResultCount(words: Int32Array): number {
  return words[RESULT_COUNT];
}

/** The index in `words` of a result's descriptor, which the functions below take. */
export function getResultDescriptor(resultIndex: number): number {
  return (RESULTS + resultIndex * DESCRIPTOR_WORDS) | 0;
}

export function isOpen(words: Int32Array, descriptor: number): boolean {
  return (words[descriptor] & 255) !== DESCRIPTOR_ABSENT;
}

export function readDTypeCode(words: Int32Array, descriptor: number): number {
  return (words[descriptor] >> 8) & 255;
}

/** 0 unless the result is staged. */
export function readStagingAddress(words: Int32Array, descriptor: number): number {
  return words[descriptor + POINTER];
}

export function readStoredLength(words: Int32Array, descriptor: number): number {
  return words[descriptor + STORED_LENGTH];
}

export function readShape(words: Int32Array, descriptor: number): number[] {
  const rank = words[descriptor] >> 16;
  if (rank === 1) return [words[descriptor + DIMS]];
  const shape: number[] = new Array(rank);
  for (let axis = 0; axis < rank; axis++) shape[axis] = words[(descriptor + DIMS + axis) | 0];
  return shape;
}
