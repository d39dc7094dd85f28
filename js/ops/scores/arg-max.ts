import { NUMERIC_DTYPES } from '../../core/dtype.js';
import { parseBoolean, parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { rankingModule } from '../../prebuilt/ranking.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link argMax}. */
export interface ArgMaxOptions extends OutOptions {
  /** The axis to search. Default -1, the last. */
  axis?: number | undefined;
  /** Whether that axis stays in the shape, with size 1. Default false. */
  keepDims?: boolean | undefined;
}

const OPTIONS = ['axis', 'keepDims', 'out'] as const;

/**
 * The index of the largest element along an axis. The lowest index wins a tie, and NaN ranks above every number.
 *
 * @example
 * argMax([[1, 7, 7], [9, 2, 3]]).data; // Int32Array [1, 0]
 */
export function argMax(x: TensorLike, options?: ArgMaxOptions): Tensor<'int32'> {
  const op = 'argMax';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const { axis = -1, keepDims = false, out } = parseOptions(op, options, OPTIONS);
  const parsedAxis = parseInt32(op, 'axis', axis);
  const keepsDims = parseBoolean(op, 'keepDims', keepDims);
  return runOne(op, rankingModule, [input], (native) => native.argMax(parsedAxis, keepsDims), parseOut(op, out));
}
