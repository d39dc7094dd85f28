import { NUMERIC_DTYPES, type NumericDType } from '../../core/dtype.js';
import { isList } from '../../core/guards.js';
import type { DTypeOf, Tensor, TensorFields, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { parseStringScalar } from '../../inputs/scalar.js';
import { getStringResultData } from '../../inputs/strings.js';
import { windowsModule } from '../../prebuilt/windows.js';
import type { Out } from '../../runtime/call.js';
import { runForShapes, runOne } from '../../runtime/run.js';
import { parsePadValue, parseSlidingWindowOptions, type SlidingWindowOptions } from './options.js';

/** The dtypes that can be split into windows. */
export type WindowDType = NumericDType | 'string';

/** Parsed options. */
export interface WindowGeometry {
  width: number;
  step: number;
  axis: number;
}

export const WINDOW_DTYPES: readonly WindowDType[] = /* @__PURE__ */ (NUMERIC_DTYPES as WindowDType[]).concat('string');

/** Narrow windows of strings are copied one column at a time, so that the inner loop is long. */
const MAX_COLUMN_WISE_WIDTH = 4;

/** Validates the geometry, and returns the result's shape. */
export function planWindows(
  op: string,
  shape: number[],
  { width, step, axis }: WindowGeometry,
  padsEnd: boolean,
): number[] {
  return runForShapes(op, windowsModule, [shape], (native) => native.planSlidingWindow(width, step, axis, padsEnd))[0];
}

/** Fills `result` with the windows of `strings`, the last of which may need `padEnd`. */
export function copyStringWindows(
  result: string[],
  strings: readonly string[],
  { width, step }: WindowGeometry,
  padEnd: string,
): string[] {
  const resultLength = result.length;
  const lastStart = strings.length - width;
  let start = 0;
  let offset = 0;
  if (width <= MAX_COLUMN_WISE_WIDTH && lastStart >= 0) {
    const windowCount = Math.floor(lastStart / step) + 1;
    start = windowCount * step;
    offset = windowCount * width;
    for (let column = 0; column < width; column++) {
      for (let i = column, source = column; i < offset; i += width, source += step) result[i] = strings[source];
    }
  }
  for (; start <= lastStart; start += step) {
    for (let i = 0; i < width; i++) result[offset++] = strings[start + i];
  }
  for (; offset < resultLength; start += step) {
    for (let i = start; i < start + width; i++) result[offset++] = i < strings.length ? strings[i] : padEnd;
  }
  return result;
}

export function computeNumericWindows(
  op: string,
  x: TensorFields<NumericDType>,
  { width, step, axis }: WindowGeometry,
  padEnd: unknown,
  out: Out | undefined,
): Tensor<NumericDType> {
  const padValue = padEnd === undefined ? undefined : parsePadValue(op, 'padEnd', padEnd, x.dtype);
  return runOne(op, windowsModule, [x, padValue], (native) => native.slidingWindow(width, step, axis), out);
}

/** Whether `value` is a flat array of strings, which needs no parsed copy. An empty one is float64 by default. */
function isStringList(value: unknown, padEnd: unknown): value is string[] {
  if (!Array.isArray(value)) return false;
  for (let i = 0; i < value.length; i++) if (typeof value[i] !== 'string') return false;
  return value.length > 0 || typeof padEnd === 'string';
}

/**
 * The windows of a 1-D tensor of numbers or strings, as `[count, width]`, or shape `[0]` where there is none
 * (MindSpore SlidingWindow). For other ranks, see {@link unfold}.
 *
 * @example
 * slidingWindow([1, 2, 3, 4], { width: 3 }).data; // Float64Array [1, 2, 3, 2, 3, 4]
 */
export function slidingWindow<X extends TensorLike>(
  x: X,
  options: SlidingWindowOptions,
): Tensor<DTypeOf<X, WindowDType>> {
  const op = 'slidingWindow';
  if (isList(options) || (options as { data?: unknown } | null)?.data !== undefined) {
    throw new TypeError(`${op}: takes one tensor and then its options, received a second tensor`);
  }
  const parsed = parseSlidingWindowOptions(op, options);
  const { padEnd, out } = parsed;
  // `out` may be x itself.
  const input: TensorFields<WindowDType> = isStringList(x, padEnd)
    ? { dtype: 'string', shape: [x.length], data: out === undefined ? x : x.slice() }
    : parseTensor(op, 'x', x, WINDOW_DTYPES);
  type Result = Tensor<DTypeOf<X, WindowDType>>;
  if (input.dtype !== 'string') {
    return computeNumericWindows(op, input as TensorFields<NumericDType>, parsed, padEnd, parseOut(op, out)) as Result;
  }
  const padValue = padEnd === undefined ? '' : parseStringScalar(op, 'padEnd', padEnd);
  const shape = planWindows(op, input.shape, parsed, padEnd !== undefined);
  const data = copyStringWindows(getStringResultData(op, shape, out), input.data as string[], parsed, padValue);
  return { dtype: 'string', shape, data } as Result;
}
