import { NUMERIC_DTYPES, type NumericDType } from '../../core/dtype.js';
import type { DTypeOf, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { PAD_MODE_NAMES, windowsModule } from '../../prebuilt/windows.js';
import { runOne } from '../../runtime/run.js';
import { type PadOptions, parsePadOptions } from './options.js';

/**
 * Adds elements before and after each axis of a numeric tensor (ONNX Pad). Reflecting and wrapping repeat as often
 * as the pads need.
 *
 * @example
 * pad([1, 2, 3], { pads: [2, 1], mode: 'reflect' }).data; // Float64Array [3, 2, 1, 2, 3, 2]
 */
export function pad<X extends TensorLike>(x: X, options: PadOptions): Tensor<DTypeOf<X, NumericDType>> {
  const op = 'pad';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const { pads, mode, value, out } = parsePadOptions(op, options, input.dtype, PAD_MODE_NAMES);
  return runOne(op, windowsModule, [input, pads, value], (native) => native.pad(mode), parseOut(op, out));
}
