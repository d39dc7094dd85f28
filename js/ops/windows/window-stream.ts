import { copyArray } from '../../core/array-fields.js';
import { getDTypeCode, type NumericDType, type TypedArray } from '../../core/dtype.js';
import { createRangeError, formatList } from '../../core/errors.js';
import { parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import {
  type DTypeOf,
  MAX_ELEMENTS,
  type Scalar,
  type Tensor,
  type TensorFields,
  type TensorLike,
} from '../../core/tensor.js';
import { createView, exposeData } from '../../core/typed-array.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { parseStringScalar } from '../../inputs/scalar.js';
import { getLeadingOut, getPushOut, type PushOptions } from '../../inputs/stream-out.js';
import { checkPlainSize, getStringResultData } from '../../inputs/strings.js';
import type { Out } from '../../runtime/call.js';
import { allocateZeros } from '../../runtime/results.js';
import type { WindowOptions } from './options.js';
import { PendingBuffer } from './pending-buffer.js';
import {
  computeNumericWindows,
  copyStringWindows,
  planWindows,
  WINDOW_DTYPES,
  type WindowDType,
  type WindowGeometry,
} from './sliding-window.js';

/** Options of {@link WindowStream.flush}. */
export interface FlushOptions {
  /** If given, the windows that have started are padded with this value. Otherwise they are dropped. */
  padEnd?: Scalar | undefined;
}

/** Windows over a signal that arrives in chunks. A call that throws leaves the stream unchanged. */
export interface WindowStream {
  /** Appends a 1-D chunk, of the same dtype as the previous ones, and returns the windows it completes: `[k, width]`. */
  push<X extends TensorLike>(chunk: X, options?: PushOptions): Tensor<DTypeOf<X, WindowDType>>;
  /** Returns the remaining windows, `[k, width]`, and resets the stream. */
  flush(options?: FlushOptions): Tensor<WindowDType>;
}

const OPTIONS = ['width', 'step'] as const;
const FLUSH_OPTIONS = ['padEnd'] as const;
const PUSH = 'WindowStream.push';
const FLUSH = 'WindowStream.flush';
/** For windows this few or this long, copying each costs less than a round trip through WebAssembly memory. */
const MAX_DIRECT_WINDOWS = 8;
const MIN_DIRECT_WINDOW_BYTES = 1024;

class WindowStreamState {
  private numbers: PendingBuffer | undefined;
  private strings: string[] | undefined;
  /** The elements to discard before the next window starts, if `step` exceeds `width`. */
  private skipCount = 0;

  constructor(private readonly geometry: WindowGeometry) {}

  push(chunk: unknown, options: PushOptions | undefined): TensorFields {
    // Every getter runs before the state is read.
    const outOption = getPushOut(PUSH, options);
    const isStringOut = isStringArray(outOption);
    const out = isStringOut ? undefined : parseOut(PUSH, outOption);
    const input = parseTensor(PUSH, 'chunk', chunk, WINDOW_DTYPES);
    if (input.shape.length !== 1) throw createRangeError(PUSH, 'chunk', 'be 1-D', `shape ${formatList(input.shape)}`);
    const streamDType = this.strings ? 'string' : this.numbers?.dtype;
    const chunkLength = input.shape[0];
    // `[]` is compatible with any dtype, and does not set the stream's.
    const isUntyped = chunkLength === 0 && Array.isArray(chunk);
    const dtype = isUntyped ? (streamDType ?? input.dtype) : input.dtype;
    if (streamDType !== undefined && dtype !== streamDType) {
      throw new TypeError(
        `${PUSH}: chunk must have the dtype of the previous chunks, ${streamDType}, received ${dtype}`,
      );
    }

    const { width, step } = this.geometry;
    const skippedCount = Math.min(this.skipCount, chunkLength);
    const totalLength = ((this.strings ?? this.numbers)?.length ?? 0) + chunkLength - skippedCount;
    if (totalLength > MAX_ELEMENTS) {
      throw createRangeError(PUSH, 'buffered length plus chunk.length', `be at most ${MAX_ELEMENTS}`, totalLength);
    }
    const windowCount = totalLength < width ? 0 : Math.floor((totalLength - width) / step) + 1;
    const shape = [windowCount, width];
    if (windowCount * width > MAX_ELEMENTS) {
      throw createRangeError(PUSH, 'the result', `have at most ${MAX_ELEMENTS} elements`, `shape ${formatList(shape)}`);
    }
    const dropCount = Math.min(windowCount * step, totalLength);
    let data: TypedArray | string[];
    if (dtype === 'string') {
      data = this.pushStrings(
        isUntyped ? [] : (input.data as string[]).slice(skippedCount),
        shape,
        dropCount,
        outOption,
      );
    } else {
      const leadingOut = getLeadingOut(PUSH, isStringOut ? parseOut(PUSH, outOption) : out, dtype, shape);
      const buffer = this.numbers ?? new PendingBuffer(PUSH, dtype);
      const elements = input.data as TypedArray;
      if (chunkLength > skippedCount) {
        const length = chunkLength - skippedCount;
        const isWhole = skippedCount === 0 && dtype !== 'float16';
        buffer.stage(PUSH, isWhole ? elements : createView(dtype, elements, skippedCount, length), length);
      }
      data = this.copyWindows(buffer, totalLength, windowCount, leadingOut);
      buffer.commit(PUSH, dropCount, totalLength);
      if (!isUntyped) this.numbers = buffer;
    }
    this.skipCount += windowCount * step - dropCount - skippedCount;
    return { dtype, shape, data };
  }

  flush(options: FlushOptions | undefined): TensorFields {
    const { padEnd } = parseOptions(FLUSH, options, FLUSH_OPTIONS);
    const { geometry, numbers } = this;
    const strings = this.strings ?? (!numbers && typeof padEnd === 'string' ? [] : undefined);
    let result: TensorFields;
    if (strings) {
      const padValue = padEnd === undefined ? '' : parseStringScalar(FLUSH, 'padEnd', padEnd);
      const shape = planWindows(FLUSH, [strings.length], geometry, padEnd !== undefined);
      const data = copyStringWindows(getStringResultData(FLUSH, shape, undefined), strings, geometry, padValue);
      result = { dtype: 'string', shape, data };
    } else {
      const buffer = numbers ?? new PendingBuffer(FLUSH, 'float64');
      result = computeNumericWindows(FLUSH, getSignal(buffer, buffer.length), geometry, padEnd, undefined);
    }
    result.shape = [result.shape[0], geometry.width];
    this.numbers = this.strings = undefined;
    this.skipCount = 0;
    return result;
  }

  private copyWindows(
    buffer: PendingBuffer,
    totalLength: number,
    windowCount: number,
    out: Out | undefined,
  ): TypedArray {
    const { dtype } = buffer;
    const { width, step } = this.geometry;
    if (windowCount > MAX_DIRECT_WINDOWS && width * buffer.elementBytes < MIN_DIRECT_WINDOW_BYTES) {
      return computeNumericWindows(PUSH, getSignal(buffer, totalLength), this.geometry, undefined, out).data;
    }
    const data = out ? out.data : allocateZeros(PUSH, getDTypeCode(dtype), windowCount * width);
    for (let index = 0; index < windowCount; index++)
      copyArray(data, buffer.getRange(index * step, width), index * width);
    return out ? out.array : exposeData(PUSH, dtype, data);
  }

  private pushStrings(chunk: string[], shape: number[], dropCount: number, out: unknown): string[] {
    const strings = this.strings ?? [];
    checkPlainSize(PUSH, [strings.length + chunk.length]);
    const data = getStringResultData(PUSH, shape, undefined);
    let outData: string[] | undefined;
    if (out !== undefined) {
      const capacity = (Array.isArray(out) ? out : (out as { data?: unknown[] } | null)?.data)?.length ?? 0;
      outData = getStringResultData(PUSH, capacity > data.length ? [capacity] : shape, out);
    }
    for (const text of chunk) strings.push(text);
    copyStringWindows(data, strings, this.geometry, '');
    strings.splice(0, dropCount);
    this.strings = strings;
    if (!outData) return data;
    for (let i = 0; i < data.length; i++) outData[i] = data[i];
    // A plain array has no views.
    return outData.length === data.length ? outData : data;
  }
}

/** Whether `out` is a plain array, or a tensor that holds one. */
function isStringArray(out: unknown): boolean {
  if (out === undefined || ArrayBuffer.isView(out)) return false;
  return Array.isArray(out) || Array.isArray((out as { data?: unknown } | null)?.data);
}

function getSignal(buffer: PendingBuffer, length: number): TensorFields<NumericDType> {
  return { dtype: buffer.dtype, shape: [length], data: buffer.getRange(0, length) };
}

/**
 * `slidingWindow` for a signal that arrives in chunks. The windows do not depend on the chunk boundaries.
 *
 * @example
 * const stream = createWindowStream({ width: 3, step: 2 });
 * stream.push([1, 2]).shape; // [0, 3]
 * stream.push([3, 4]).data; // Float64Array [1, 2, 3]
 * stream.flush({ padEnd: 0 }).data; // Float64Array [3, 4, 0]
 */
export function createWindowStream(options: WindowOptions): WindowStream {
  const op = 'createWindowStream';
  const { width, step = 1 } = parseOptions(op, options, OPTIONS);
  const geometry = { width: parseInt32(op, 'width', width), step: parseInt32(op, 'step', step), axis: 0 };
  planWindows(op, [0], geometry, false);
  const state = new WindowStreamState(geometry);
  return {
    push: (chunk: unknown, pushOptions?: PushOptions) => state.push(chunk, pushOptions),
    flush: (flushOptions?: FlushOptions) => state.flush(flushOptions),
  } as WindowStream;
}
