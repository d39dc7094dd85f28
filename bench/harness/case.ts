import type { StoredDType, TensorFields, TypedArray } from 'tensorlane';

export type Data = TensorFields<StoredDType>;
export type Values = ArrayLike<number | bigint | string>;

/** Another implementation of a case's work, ready to be timed. A returned promise is awaited. */
export interface Baseline {
  /** The library's name, or `'JavaScript'` for a loop or a built-in. */
  name: string;
  /** JavaScript-heap typed arrays in, a newly allocated result out. */
  run(): unknown;
  /** The same into a reused result, if it has such a form. Compared with tensorlane's `out`. */
  runWithOut?(): unknown;
  /** The same on tensors that are already in the baseline's memory, if it has such a form. Compared with a workspace. */
  runZeroCopy?(): unknown;
  /** Its result in tensorlane's layout, for the agreement check that precedes timing. */
  getValues(): Values | Promise<Values>;
  dispose?(): unknown;
  /** What it should equal, where that is not tensorlane's result: the argmax, say, of a baseline that does no more. */
  expected?: Values;
  /** The largest allowed difference, as a fraction of max(1, |expected value|). Default 0. */
  tolerance?: number;
  /** The fraction of values that may differ by more, for a baseline whose method differs. Default 0. */
  outliers?: number;
}

/** A case's data and implementations. */
export interface Workload<Result = unknown> {
  inputs: Data[];
  /** Calls tensorlane on `inputs`, or on their copies in a workspace. */
  run(inputs: Data[], out?: TypedArray): Result;
  /** Default true. */
  takesOut?: boolean;
  /** What baselines are compared with. Default: the result's `data`. */
  getValues?(result: Result): Values;
  /** For an op that reads only part of its inputs, or none: the bytes that the copy-only lower bound reads. */
  bytesRead?: number;
  baselines: (Baseline | Promise<Baseline>)[];
}

/**
 * Which target applies to a case (see bench/README.md).
 * - `core`: pooling, quantization, casts and CTC.
 * - `prePostProcessing`: every other op that computes.
 * - `copy`: an op that only moves data.
 * - `small`: fewer than 4,096 elements, where the fixed cost of a call dominates.
 * - `unrepresentative`: reported, but left out of every summary, such as a Whisper clip that is mostly padding.
 */
export type Kind = 'core' | 'prePostProcessing' | 'copy' | 'small' | 'unrepresentative';

export interface BenchmarkCase {
  /** Starts with the op's name, by which the summary groups cases. */
  name: string;
  kind: Kind;
  /** A speedup that this case must reach against one baseline, in place of its kind's target. */
  target?: { ratio: number; baseline: string };
  prepare(): Workload | Promise<Workload>;
}

export function defineCase<Result>(
  name: string,
  kind: Kind,
  prepare: () => Workload<Result> | Promise<Workload<Result>>,
  target?: BenchmarkCase['target'],
): BenchmarkCase {
  return { name, kind, prepare, target };
}

/** `float32 1×3×224×224` */
export function formatTensor(dtype: string, shape: readonly number[]): string {
  return `${dtype} ${shape.join('×')}`;
}
