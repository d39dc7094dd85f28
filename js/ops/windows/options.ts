// The options that the ops share with `outputShape`, which must not import the ops' module.
import type { NumericDType } from '../../core/dtype.js';
import { createRangeError } from '../../core/errors.js';
import { parseEnum, parseInt32, parseInt32List } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Scalar } from '../../core/tensor.js';
import { parseScalar } from '../../inputs/scalar.js';
import type { StoredTensor } from '../../runtime/call.js';

/** The size and spacing of windows. */
export interface WindowOptions {
  /** The number of elements in a window. At least 1. */
  width: number;
  /** The distance between the starts of consecutive windows. At least 1. Default 1. */
  step?: number | undefined;
}

/** Options of `slidingWindow`. */
export interface SlidingWindowOptions extends WindowOptions, OutOptions {
  /** 0 or -1, which are the same axis. Default 0. */
  axis?: number | undefined;
  /** If given, a window starts at every step within x, and the last windows are padded with this value. */
  padEnd?: Scalar | undefined;
}

/** Options of `unfold`. */
export interface UnfoldOptions extends WindowOptions, OutOptions {
  /** The axis to split into windows. A negative axis counts from the end. */
  axis: number;
}

/** Options of `pad`. */
export interface PadOptions extends OutOptions {
  /** The padding before each axis, then the padding after each. None is negative. */
  pads: readonly number[];
  /** As in `numpy.pad`. Default `'constant'`. */
  mode?: 'constant' | 'edge' | 'reflect' | 'wrap' | undefined;
  /** The constant, which an integer dtype must hold exactly. Default 0. */
  value?: number | bigint | boolean | undefined;
}

const SLIDING_WINDOW_OPTIONS = ['width', 'step', 'axis', 'padEnd', 'out'] as const;
const UNFOLD_OPTIONS = ['axis', 'width', 'step', 'out'] as const;
const PAD_OPTIONS = ['pads', 'mode', 'value', 'out'] as const;

const INTEGER_RANGES: Partial<Record<NumericDType, readonly [min: number | bigint, max: number | bigint]>> = {
  int8: [-0x80, 0x7f],
  uint8: [0, 0xff],
  int16: [-0x8000, 0x7fff],
  uint16: [0, 0xffff],
  int32: [-0x80000000, 0x7fffffff],
  uint32: [0, 0xffffffff],
  int64: [-0x8000000000000000n, 0x7fffffffffffffffn],
  uint64: [0, 0xffffffffffffffffn],
};

/** A pad value as an operand. Throws if `dtype` is an integer dtype that cannot hold it exactly. */
export function parsePadValue(op: string, name: string, value: unknown, dtype: NumericDType): StoredTensor | number {
  if (value === 0) return value;
  const range = INTEGER_RANGES[dtype];
  if (range && (typeof value === 'number' || typeof value === 'bigint')) {
    if (!(value >= range[0] && value <= range[1] && (typeof value === 'bigint' || Number.isInteger(value)))) {
      throw createRangeError(op, name, `be an integer from ${range[0]} to ${range[1]} for dtype ${dtype}`, value);
    }
  }
  return parseScalar(op, name, value, dtype);
}

export function parseSlidingWindowOptions(op: string, options: SlidingWindowOptions) {
  const { width, step = 1, axis = 0, padEnd, out } = parseOptions(op, options, SLIDING_WINDOW_OPTIONS);
  return {
    width: parseInt32(op, 'width', width),
    step: parseInt32(op, 'step', step),
    axis: parseInt32(op, 'axis', axis),
    padEnd,
    out,
  };
}

export function parseUnfoldOptions(op: string, options: UnfoldOptions) {
  const { axis, width, step = 1, out } = parseOptions(op, options, UNFOLD_OPTIONS);
  return {
    axis: parseInt32(op, 'axis', axis),
    width: parseInt32(op, 'width', width),
    step: parseInt32(op, 'step', step),
    out,
  };
}

/** `modeNames` is the calling module's generated list. */
export function parsePadOptions<Mode extends string>(
  op: string,
  options: PadOptions,
  dtype: NumericDType,
  modeNames: readonly Mode[],
) {
  const { pads, mode = 'constant', value = 0, out } = parseOptions(op, options, PAD_OPTIONS);
  return {
    pads: parseInt32List(op, 'pads', pads),
    mode: parseEnum(op, 'mode', mode, modeNames),
    value: parsePadValue(op, 'value', value, dtype),
    out,
  };
}
