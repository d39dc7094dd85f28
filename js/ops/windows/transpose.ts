import { NUMERIC_DTYPES, type NumericDType } from '../../core/dtype.js';
import { parseOptionalInt32List } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { windowsModule } from '../../prebuilt/windows.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link transpose}. */
export interface TransposeOptions extends OutOptions {
  /** Axis i of the result is axis `perm[i]` of x; a negative one counts from the end. Default: the axes reversed. */
  perm?: readonly number[] | undefined;
}

const OPTIONS = ['perm', 'out'] as const;

/**
 * Reorders the axes of a numeric tensor (ONNX Transpose).
 *
 * @example
 * transpose(nchw, { perm: [0, 2, 3, 1] }); // NHWC
 */
export function transpose<X extends TensorLike>(x: X, options?: TransposeOptions): Tensor<DTypeOf<X, NumericDType>> {
  const op = 'transpose';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const { perm, out } = parseOptions(op, options, OPTIONS);
  return runOne(
    op,
    windowsModule,
    [input, parseOptionalInt32List(op, 'perm', perm)],
    (native) => native.transpose(),
    parseOut(op, out),
  );
}
