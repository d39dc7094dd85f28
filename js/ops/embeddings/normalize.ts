import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { embeddingsModule } from '../../prebuilt/embeddings.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link normalize}. */
export interface NormalizeOptions extends OutOptions {
  /** The axis along which the norm is computed. Default -1, the last. */
  axis?: number | undefined;
}

const OPTIONS = ['axis', 'out'] as const;

/**
 * L2 normalization along an axis of a float tensor: x / max(norm, 1e-12), as `torch.nn.functional.normalize`.
 *
 * @example
 * normalize([3, 4]).data; // Float64Array [0.6, 0.8]
 */
export function normalize<X extends TensorLike>(x: X, options?: NormalizeOptions): Tensor<DTypeOf<X, FloatDType>> {
  const op = 'normalize';
  const input = parseTensor(op, 'x', x, FLOAT_DTYPES);
  const { axis = -1, out } = parseOptions(op, options, OPTIONS);
  const parsedAxis = parseInt32(op, 'axis', axis);
  return runOne(op, embeddingsModule, [input], (native) => native.normalize(parsedAxis), parseOut(op, out));
}
