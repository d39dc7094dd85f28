import type { BenchmarkCase } from './case.js';
import { formatProgress } from './format.js';
import { type Measurement, measureCase } from './measure.js';

export interface RunOptions {
  family: string;
  /** A regular expression for the names of the cases to run. */
  filter: string;
  isQuick: boolean;
}

/** Measures the matching cases of bench/cases/<family>.ts, and reports each as it ends. */
export async function runCases(
  { family, filter, isQuick }: RunOptions,
  report: (line: string) => void,
): Promise<Measurement[]> {
  // tools/bench.ts bundles each family separately, so that a process or page loads only that family's baselines.
  const cases: BenchmarkCase[] = (await import(new URL(`../cases/${family}.js`, import.meta.url).href)).default;
  const pattern = new RegExp(filter, 'i');
  const measurements: Measurement[] = [];
  for (const benchmarkCase of cases.filter(({ name }) => pattern.test(name))) {
    const measurement = await measureCase(benchmarkCase, isQuick);
    measurements.push(measurement);
    report(formatProgress(measurement));
    // Lets the page deliver its messages, and finalizers run.
    await new Promise((resolve) => setTimeout(resolve));
  }
  return measurements;
}
