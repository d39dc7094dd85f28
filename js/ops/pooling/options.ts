// The options that the pooling ops share.
import { createRangeError, createTypeError } from '../../core/errors.js';
import { parseEnum, parseInt32, parseInt32List, parseOptionalInt32List } from '../../core/guards.js';
import type { EnumCode } from '../../prebuilt/common.js';
import { AUTO_PAD_NAMES, type AutoPad, POOL_LAYOUT_NAMES, type PoolLayout } from '../../prebuilt/pooling_shapes.js';
import type { Operand } from '../../runtime/call.js';

/** The window geometry of a pooling, as in ONNX. */
export interface PoolOptions {
  /** The window size along each spatial axis. */
  kernelShape: readonly number[];
  /** The distance between windows along each spatial axis. Default 1. */
  strides?: readonly number[] | undefined;
  /** The padding before each spatial axis, then the padding after each. Default 0. */
  pads?: readonly number[] | undefined;
  /** The distance between the elements of a window along each spatial axis. Default 1. */
  dilations?: readonly number[] | undefined;
  /**
   * `'SAME_UPPER'` and `'SAME_LOWER'` pad for ceil(size / stride) windows, with any odd padding element last or first.
   * `'VALID'` does not pad. Default `'NOTSET'`, the only value that uses `pads` and `ceilMode`.
   */
  autoPad?: 'NOTSET' | 'SAME_UPPER' | 'SAME_LOWER' | 'VALID' | undefined;
  /** Keeps a last window that extends past the padding, unless it starts past the input. Default false. */
  ceilMode?: boolean | 0 | 1 | undefined;
  /** `'NCHW'` (the default) is `[N, C, …spatial]`, and `'NHWC'` is `[N, …spatial, C]`. */
  layout?: 'NCHW' | 'NHWC' | undefined;
}

/** @internal The arguments that every pooling binding takes. */
export interface Geometry {
  /** As `GetOptions` in cpp/ops/pooling/bindings/options.h reads them. */
  operands: Operand[];
  autoPad: EnumCode<AutoPad>;
  ceilMode: boolean;
  layout: EnumCode<PoolLayout>;
}

const POOL_OPTIONS = ['kernelShape', 'strides', 'pads', 'dilations', 'autoPad', 'ceilMode', 'layout'] as const;
export const MAX_POOL_WITH_INDICES_OPTIONS = /* @__PURE__ */ (() => [...POOL_OPTIONS, 'storageOrder'] as const)();
export const MAX_POOL_OPTIONS = /* @__PURE__ */ (() => [...POOL_OPTIONS, 'out', 'storageOrder'] as const)();
export const AVERAGE_POOL_OPTIONS = /* @__PURE__ */ (() => [...POOL_OPTIONS, 'out', 'countIncludePad'] as const)();

/** A boolean, or ONNX's 0 or 1. Default false. */
export function parseFlag(op: string, name: string, value: unknown): boolean {
  if (value === undefined || value === false || value === 0) return false;
  if (value === true || value === 1) return true;
  const expected = 'a boolean, 0 or 1';
  throw Number.isInteger(value)
    ? createRangeError(op, name, `be ${expected}`, value)
    : createTypeError(op, name, expected, value);
}

export function parseStorageOrder(op: string, value: unknown = 0): number {
  return parseInt32(op, 'storageOrder', value);
}

/** @internal `x` is a tensor or a shape. */
export function parseGeometry(op: string, x: Operand, options: Partial<PoolOptions>): Geometry {
  const { kernelShape, strides, pads, dilations, autoPad = 'NOTSET', ceilMode, layout = 'NCHW' } = options;
  return {
    operands: [
      x,
      parseInt32List(op, 'kernelShape', kernelShape),
      parseOptionalInt32List(op, 'strides', strides),
      parseOptionalInt32List(op, 'pads', pads),
      parseOptionalInt32List(op, 'dilations', dilations),
    ],
    autoPad: parseEnum(op, 'autoPad', autoPad, AUTO_PAD_NAMES),
    ceilMode: parseFlag(op, 'ceilMode', ceilMode),
    layout: parseEnum(op, 'layout', layout, POOL_LAYOUT_NAMES),
  };
}
