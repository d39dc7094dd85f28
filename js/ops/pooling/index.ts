export { type AveragePoolOptions, averagePool } from './average-pool.js';
export { type FindPeaksOptions, findPeaks, type Peaks } from './find-peaks.js';
export {
  type MaxPoolOptions,
  type MaxPoolWithIndicesOptions,
  type MaxPoolWithIndicesResult,
  maxPool,
  maxPoolWithIndices,
} from './max-pool.js';
export type { PoolOptions } from './options.js';
