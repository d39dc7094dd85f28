import { NUMERIC_DTYPES, type NumericDType } from '../../core/dtype.js';
import type { DTypeOf, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { windowsModule } from '../../prebuilt/windows.js';
import { runOne } from '../../runtime/run.js';
import { parseUnfoldOptions, type UnfoldOptions } from './options.js';

/**
 * The windows along one axis of a numeric tensor (PyTorch's `Tensor.unfold`). That axis becomes the count of windows,
 * and the window is a new last axis.
 *
 * @example
 * unfold([[1, 2, 3], [4, 5, 6]], { axis: 1, width: 2 }).shape; // [2, 2, 2]
 */
export function unfold<X extends TensorLike>(x: X, options: UnfoldOptions): Tensor<DTypeOf<X, NumericDType>> {
  const op = 'unfold';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const { width, step, axis, out } = parseUnfoldOptions(op, options);
  return runOne(op, windowsModule, [input], (native) => native.unfold(width, step, axis), parseOut(op, out));
}
