import { NUMERIC_DTYPES, type NumericDType } from '../../core/dtype.js';
import { parseBoolean, parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, Tensor, TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { rankingModule } from '../../prebuilt/ranking.js';
import { run } from '../../runtime/run.js';

/** Options of {@link topK}. */
export interface TopKOptions {
  /** The number of elements to keep, from 0 to the size of the axis. */
  k: number;
  /** The axis to search. Default -1, the last. */
  axis?: number | undefined;
  /** False for the smallest elements, smallest first. Default true. */
  largest?: boolean | undefined;
}

/** The result of {@link topK}. Both have x's shape, with `k` on the axis. */
export interface TopKResult<D extends NumericDType = NumericDType> {
  /** The elements, best first. */
  values: Tensor<D>;
  /** Their indices along the axis. */
  indices: Tensor<'int32'>;
}

const OPTIONS = ['k', 'axis', 'largest'] as const;

/**
 * The `k` largest elements along an axis, sorted. The lowest index wins a tie, and NaN ranks above every number.
 *
 * @example
 * topK([1, 7, 3, 7], { k: 3 }).indices.data; // Int32Array [1, 3, 2]
 */
export function topK<X extends TensorLike>(x: X, options: TopKOptions): TopKResult<DTypeOf<X, NumericDType>> {
  const op = 'topK';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const { k, axis = -1, largest = true } = parseOptions(op, options, OPTIONS);
  const parsedK = parseInt32(op, 'k', k);
  const parsedAxis = parseInt32(op, 'axis', axis);
  const isDescending = parseBoolean(op, 'largest', largest);
  const [values, indices] = run(op, rankingModule, [input], (native) => native.topK(parsedK, parsedAxis, isDescending));
  return { values, indices } as TopKResult<DTypeOf<X, NumericDType>>;
}
