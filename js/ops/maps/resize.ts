import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { parseEnum } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { RESIZE_MODE_NAMES, resizeModule } from '../../prebuilt/resize.js';
import { runOne } from '../../runtime/run.js';
import { parseResizeParams, type ResizeSizeOptions } from './resize-params.js';

/** Options of {@link resize}. */
export interface ResizeOptions extends ResizeSizeOptions {
  /** PyTorch's interpolation mode. Default `'bilinear'`. */
  mode?: 'bilinear' | 'bicubic' | 'nearest' | undefined;
}

const OPTIONS = ['width', 'height', 'mode', 'alignCorners', 'transform', 'out'] as const;

/**
 * Resizes the last two axes of a float tensor `[…, H, W]`, as PyTorch's `interpolate` does without antialiasing.
 *
 * @example
 * const depth = resize(outputs.predicted_depth, { mode: 'bicubic', transform: x.transform });
 */
export function resize<X extends TensorLike>(x: X, options: ResizeOptions): Tensor<DTypeOf<X, FloatDType>> {
  const op = 'resize';
  const input = parseTensor(op, 'x', x, FLOAT_DTYPES);
  const fields = parseOptions(op, options, OPTIONS);
  const params = parseResizeParams(op, fields);
  const { mode = 'bilinear', out } = fields;
  const modeCode = parseEnum(op, 'mode', mode, RESIZE_MODE_NAMES);
  return runOne(op, resizeModule, [input], (native) => native.resize(params, modeCode), parseOut(op, out));
}
