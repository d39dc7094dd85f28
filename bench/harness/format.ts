import type { Measurement, Times } from './measure.js';
import { compareWithTarget } from './targets.js';

export function formatTime(microseconds: number | undefined): string {
  return microseconds === undefined ? '–' : Number(microseconds.toPrecision(3)).toLocaleString('en-US');
}

export function formatSpeedup(speedup: number): string {
  return speedup.toFixed(speedup < 2 ? 2 : speedup < 20 ? 1 : 0);
}

/** `plain / out / workspace`, without trailing modes that are absent. */
export function formatTimes({ plain, out, workspace }: Times): string {
  return [plain, out, workspace]
    .map(formatTime)
    .join(' / ')
    .replace(/( \/ –)+$/, '');
}

export function formatProgress(measurement: Measurement): string {
  const { name, times, copyTimes, baselines } = measurement;
  const speedups = (['plain', 'workspace'] as const).map((mode) => {
    const { speedup, status } = compareWithTarget(measurement, mode);
    return `${mode} ${formatSpeedup(speedup)}×${status === 'belowTarget' || status === 'atCopyCost' ? ` ${status}` : ''}`;
  });
  const others = baselines.map((baseline) => `${baseline.name} ${formatTimes(baseline.times)}`);
  return `${name}: ${speedups.join(', ')} (µs: ${formatTimes(times)}; copy ${formatTimes(copyTimes)}; ${others.join('; ')})`;
}
