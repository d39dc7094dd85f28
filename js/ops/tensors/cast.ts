import { NUMERIC_DTYPES, type NumericDType } from '../../core/dtype.js';
import { parseOneOf } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { convert } from '../../inputs/convert.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { tensorsModule } from '../../prebuilt/tensors.js';

/** Options of {@link cast}. */
export interface CastOptions<D extends NumericDType = NumericDType> extends OutOptions {
  /** The result's dtype. */
  dtype: D;
}

const OPTIONS = ['dtype', 'out'] as const;

/**
 * Converts between numeric dtypes. Integer to integer wraps. Float to integer truncates toward zero and wraps, with
 * NaN and ±Infinity giving 0. To a float is to nearest, ties to even. To bool is non-zero.
 *
 * @example
 * cast([1.9, -1, 300], { dtype: 'uint8' }).data; // Uint8Array [1, 255, 44]
 */
export function cast<D extends NumericDType>(x: TensorLike, options: CastOptions<D>): Tensor<D> {
  const op = 'cast';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const { dtype, out } = parseOptions(op, options, OPTIONS);
  return convert(
    op,
    input,
    parseOneOf(op, 'dtype', dtype, NUMERIC_DTYPES) as D,
    parseOut(op, out),
    tensorsModule,
  ) as Tensor<D>;
}
