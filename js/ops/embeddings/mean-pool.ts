import { FLOAT_DTYPES, type FloatDType, NUMERIC_DTYPES } from '../../core/dtype.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { embeddingsModule } from '../../prebuilt/embeddings.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link meanPool}. */
export interface MeanPoolOptions extends OutOptions {
  /** The attention mask, numeric `[N, T]`: a token counts where it is non-zero. By default every token counts. */
  mask?: TensorLike | undefined;
}

const OPTIONS = ['mask', 'out'] as const;

/**
 * The mean of each sequence's token embeddings: float `[N, T, D]` to `[N, D]`. A fully masked sequence gives zeros.
 *
 * @example
 * meanPool([[[1, 2], [3, 4], [9, 9]]], { mask: [[1, 1, 0]] }).data; // Float64Array [2, 3]
 */
export function meanPool<X extends TensorLike>(x: X, options?: MeanPoolOptions): Tensor<DTypeOf<X, FloatDType>> {
  const op = 'meanPool';
  const input = parseTensor(op, 'x', x, FLOAT_DTYPES);
  const { mask, out } = parseOptions(op, options, OPTIONS);
  const parsedMask = mask === undefined ? undefined : parseTensor(op, 'mask', mask, NUMERIC_DTYPES);
  return runOne(op, embeddingsModule, [input, parsedMask], (native) => native.meanPool(), parseOut(op, out));
}
