import type { Kind } from './case.js';
import type { Measurement, Mode, Times } from './measure.js';

/** `atCopyCost`: below the target speedup, but at least 1× and within 1.25× of the copy-only lower bound. */
export type Status = 'meetsTarget' | 'atCopyCost' | 'belowTarget' | 'noTarget';

/** One mode of a measurement, compared with its fastest baseline and its target. */
export interface Comparison {
  baseline: string;
  /** The fastest baseline's time divided by tensorlane's. */
  speedup: number;
  status: Status;
}

const TARGET_SPEEDUPS: Partial<Record<Kind, number>> = { core: 2, prePostProcessing: 2, copy: 0.9 };
const COPY_COST_FACTOR = 1.25;
/** So that a few cases with no fast baseline cannot dominate a mean. */
const SPEEDUP_CAP = 10;

/** A baseline may use any form that gives it no more than the mode gives tensorlane. */
function getBestTime({ plain, out = Infinity, workspace = Infinity }: Times, mode: Mode): number {
  return Math.min(plain, mode === 'plain' ? Infinity : out, mode === 'workspace' ? workspace : Infinity);
}

export function compareWithTarget({ kind, target, times, copyTimes, baselines }: Measurement, mode: Mode): Comparison {
  const time = times[mode] ?? times.plain;
  const speedups = baselines.map(({ name, times }) => ({ baseline: name, speedup: getBestTime(times, mode) / time }));
  const fastest = speedups.reduce((best, candidate) => (candidate.speedup < best.speedup ? candidate : best));
  const targetSpeedup = target?.ratio ?? TARGET_SPEEDUPS[kind];
  if (targetSpeedup === undefined) return { ...fastest, status: 'noTarget' };
  const { speedup } = speedups.find(({ baseline }) => baseline === target?.baseline) ?? fastest;
  if (speedup >= targetSpeedup) return { ...fastest, status: 'meetsTarget' };
  const isAtCopyCost = !target && speedup >= 1 && time <= COPY_COST_FACTOR * (copyTimes[mode] ?? copyTimes.plain);
  return { ...fastest, status: isAtCopyCost ? 'atCopyCost' : 'belowTarget' };
}

/** The geometric mean of the speedups, each capped at 10×. */
export function computeCappedMean(measurements: Measurement[], mode: Mode): number {
  const logs = measurements.map((each) => Math.log(Math.min(compareWithTarget(each, mode).speedup, SPEEDUP_CAP)));
  return Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length);
}
