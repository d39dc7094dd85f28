import { computeMedian, sampleInterleaved, type TimedFunction } from '../../tools/timing.ts';

// A browser's clock has a resolution of 5 µs at best.
const FULL_OPTIONS = { batchMs: 2, warmUpMs: 40, minRoundCount: 5, maxRoundCount: 21, durationMs: 500 };
const QUICK_OPTIONS = { ...FULL_OPTIONS, warmUpMs: 20, durationMs: 125 };

/**
 * The median µs per call of each function. A quick run has fewer rounds and reports the minimum, which a busy machine
 * disturbs less.
 */
export async function timeInterleaved(functions: TimedFunction[], isQuick: boolean): Promise<number[]> {
  const samples = await sampleInterleaved(functions, isQuick ? QUICK_OPTIONS : FULL_OPTIONS);
  return samples.map((times) => 1000 * (isQuick ? Math.min(...times) : computeMedian(times)));
}
