import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { parseInt32, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import { type DTypeOf, MAX_ELEMENTS, type Tensor, type TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { poolingPeaksModule } from '../../prebuilt/pooling_peaks.js';
import { run } from '../../runtime/run.js';

/** Options of {@link findPeaks}. */
export interface FindPeaksOptions {
  /** The height and width of the window centered on each element. Must be odd. Default 3. */
  kernelSize?: number | undefined;
  /** A peak's score must be greater than this. Default -Infinity. */
  threshold?: number | undefined;
  /** The maximum number of peaks; the highest are kept. Default: no limit. */
  maxPeaks?: number | undefined;
}

/** The result of {@link findPeaks}. */
export interface Peaks<D extends FloatDType = FloatDType> {
  /** `[K]`, in descending order. */
  scores: Tensor<D>;
  /** `[K, 3]`: channel, y and x. */
  positions: Tensor<'int32'>;
}

const OPTIONS = ['kernelSize', 'threshold', 'maxPeaks'] as const;

/**
 * The elements of a `[C, H, W]` or `[1, C, H, W]` heatmap that are above `threshold` and equal the maximum of their
 * window, as CenterNet finds them. In descending order of score, with ties in memory order.
 *
 * @example
 * findPeaks([[[1, 0, 0, 2]]], { threshold: 0 }).positions.data; // Int32Array [0, 0, 3, 0, 0, 0]
 */
export function findPeaks<X extends TensorLike>(heatmap: X, options?: FindPeaksOptions): Peaks<DTypeOf<X, FloatDType>> {
  const op = 'findPeaks';
  const input = parseTensor(op, 'heatmap', heatmap, FLOAT_DTYPES);
  const { kernelSize = 3, threshold = -Infinity, maxPeaks = MAX_ELEMENTS } = parseOptions(op, options, OPTIONS);
  const parsedKernelSize = parseInt32(op, 'kernelSize', kernelSize);
  const parsedThreshold = parseNumber(op, 'threshold', threshold);
  const parsedMaxPeaks = parseInt32(op, 'maxPeaks', maxPeaks);
  const [scores, positions] = run(op, poolingPeaksModule, [input], (native) =>
    native.findPeaks(parsedKernelSize, parsedThreshold, parsedMaxPeaks),
  );
  return { scores, positions } as Peaks<DTypeOf<X, FloatDType>>;
}
