import { parseOptions } from '../../core/options.js';
import type { Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { resizeArgMaxModule } from '../../prebuilt/resize_arg_max.js';
import { runOne } from '../../runtime/run.js';
import { parseResizeParams, type ResizeSizeOptions } from './resize-params.js';

/** Options of {@link resizeArgMax}. */
export interface ResizeArgMaxOptions extends ResizeSizeOptions {}

const OPTIONS = ['width', 'height', 'alignCorners', 'transform', 'out'] as const;
const DTYPES = ['float32', 'float16'] as const;

/**
 * Converts float32 or float16 segmentation logits, `[C, H, W]` or `[1, C, H, W]`, to a `[height, width]` map of classes.
 * It is PyTorch's bilinear `interpolate` followed by argmax, without allocating the resized logits.
 *
 * @example
 * const classes = resizeArgMax(outputs.logits, { transform: x.transform });
 */
export function resizeArgMax(logits: TensorLike, options: ResizeArgMaxOptions): Tensor<'int32'> {
  const op = 'resizeArgMax';
  const input = parseTensor(op, 'logits', logits, DTYPES);
  const fields = parseOptions(op, options, OPTIONS);
  const params = parseResizeParams(op, fields);
  return runOne(op, resizeArgMaxModule, [input], (native) => native.resizeArgMax(params), parseOut(op, fields.out));
}
