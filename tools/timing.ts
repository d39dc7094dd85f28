// Times functions against each other, in Node or a browser.

export type TimedFunction = () => unknown;

export interface TimingOptions {
  /** The duration of a batch of calls, which must be long compared with the clock's resolution. */
  batchMs: number;
  warmUpMs: number;
  minRoundCount: number;
  /** Rounds after `minRoundCount` run until there are this many, or until `durationMs` has elapsed. */
  maxRoundCount?: number;
  durationMs?: number;
}

/** Stops the optimizer from proving that results are unused. */
export const resultSink: unknown[] = [];

/** The mean ms per call. */
export async function timeBatch(timed: TimedFunction, callCount: number): Promise<number> {
  const start = performance.now();
  for (let call = 0; call < callCount; call++) {
    const result = timed();
    resultSink[0] = result instanceof Promise ? await result : result;
  }
  return (performance.now() - start) / callCount;
}

/** Calls `timed` for at least `durationMs`, and returns the number of calls that takes `batchMs`. */
export async function warmUp(timed: TimedFunction, durationMs: number, batchMs: number): Promise<number> {
  const end = performance.now() + durationMs;
  for (let callCount = 1; ;) {
    const requiredCount = Math.ceil(batchMs / (await timeBatch(timed, callCount)));
    if (performance.now() >= end && requiredCount <= 2 * callCount) return requiredCount;
    callCount = Math.min(4 * callCount, requiredCount);
  }
}

export function computeMedian(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * For each function, its ms per call in each round. A round runs one batch of each function in random order, because a
 * batch pays for collecting the previous one's garbage.
 */
export async function sampleInterleaved(functions: TimedFunction[], options: TimingOptions): Promise<number[][]> {
  const { batchMs, warmUpMs, minRoundCount, maxRoundCount = minRoundCount, durationMs = 0 } = options;
  const callCounts: number[] = [];
  for (const timed of functions) callCounts.push(await warmUp(timed, warmUpMs, batchMs));
  const samples: number[][] = functions.map(() => []);
  const end = performance.now() + durationMs;
  for (let round = 0; round < minRoundCount || (round < maxRoundCount && performance.now() < end); round++) {
    const order = functions.map((_, index) => ({ index, key: Math.random() })).sort((a, b) => a.key - b.key);
    for (const { index } of order) samples[index].push(await timeBatch(functions[index], callCounts[index]));
  }
  return samples;
}
