import { copyArray } from '../core/array-fields.js';
import { getDTypeCode, getElementShift, STORED_DTYPES, type TypedArray } from '../core/dtype.js';
import type { Call, Out, StoredTensor } from './call.js';
import { getResultDescriptor, readDTypeCode, readShape, readStoredLength } from './call-frame.js';
import { copyRows, getOperandRange } from './copy-rows.js';
import type { Heap } from './heap.js';
import { allocateCopy, allocateUninitialized, allocateZeros, validateOut } from './results.js';

/** The array of a result, if it has been written or is the caller's `out`. */
export function findResultArray({ out, resultArrays }: Call, index: number): TypedArray | undefined {
  return index === 0 && out !== undefined ? out.data : resultArrays?.[index];
}

function setResultArray(call: Call, index: number, array: TypedArray): TypedArray {
  call.resultArrays ??= new Array(index + 1);
  call.resultArrays[index] = array;
  return array;
}

/** What the C++ imports to reach the operands and results of the current call. */
export class Host {
  /** Set while the C++ runs. */
  call: Call | undefined;

  /**
   * cpp/wasm/imports.h declares these, and cpp/core/host.h documents them. Offsets and lengths count stored elements;
   * addresses count bytes.
   */
  readonly imports: Record<string, (...args: number[]) => unknown>;

  constructor(heap: Heap) {
    const getCall = (): Call => this.call as Call;
    const getResultDTypeCode = (index: number): number => readDTypeCode(heap.words, getResultDescriptor(index));
    const getResultLength = (index: number): number => readStoredLength(heap.words, getResultDescriptor(index));
    const ensureResultArray = (call: Call, index: number): TypedArray =>
      findResultArray(call, index) ??
      setResultArray(call, index, allocateUninitialized(call.op, getResultDTypeCode(index), getResultLength(index)));
    const isFirstWholeWrite = (call: Call, index: number, length: number): boolean =>
      length === getResultLength(index) && findResultArray(call, index) === undefined;

    this.imports = {
      reserve: (end) => heap.reserve(end),

      validateOut() {
        const { op, out } = getCall();
        const shape = readShape(heap.words, getResultDescriptor(0));
        validateOut(op, out as Out, STORED_DTYPES[getResultDTypeCode(0)], shape, getResultLength(0));
      },

      read(index, offset, length, rowCount, stride, address) {
        const operand = getCall().operands[index] as StoredTensor;
        const dtypeCode = getDTypeCode(operand.dtype);
        const start = address >> getElementShift(dtypeCode);
        copyRows(heap.views[dtypeCode], start, length, operand, offset, stride, length, rowCount);
      },

      write(index, offset, length, rowCount, stride, address) {
        const call = getCall();
        const dtypeCode = getResultDTypeCode(index);
        if (isFirstWholeWrite(call, index, length)) {
          const source = heap.getRange(index, dtypeCode, address, length);
          setResultArray(call, index, allocateCopy(call.op, dtypeCode, source));
          return;
        }
        const destination = ensureResultArray(call, index);
        const rowBytes = length << getElementShift(dtypeCode);
        for (let row = 0; row < rowCount; row++) {
          const source = heap.getRange(index, dtypeCode, address + row * rowBytes, length);
          copyArray(destination, source, offset + row * stride);
        }
      },

      copy(index, offset, stride, inputIndex, inputOffset, inputStride, length, rowCount) {
        const call = getCall();
        const operand = call.operands[inputIndex] as StoredTensor;
        if (isFirstWholeWrite(call, index, length)) {
          const source = getOperandRange(operand, inputOffset, length);
          setResultArray(call, index, allocateCopy(call.op, getResultDTypeCode(index), source));
        } else {
          copyRows(ensureResultArray(call, index), offset, stride, operand, inputOffset, inputStride, length, rowCount);
        }
      },

      fill(index, offset, length, address) {
        const call = getCall();
        const dtypeCode = getResultDTypeCode(index);
        const value = heap.views[dtypeCode][address >> getElementShift(dtypeCode)];
        if (isFirstWholeWrite(call, index, length) && (Object.is(value, 0) || value === 0n)) {
          setResultArray(call, index, allocateZeros(call.op, dtypeCode, length));
        } else {
          ensureResultArray(call, index).fill(value as never, offset, offset + length);
        }
      },
    };
  }
}
