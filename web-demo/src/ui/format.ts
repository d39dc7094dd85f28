import type { Tensor } from 'tensorlane';

export function formatNumber(value: number, digitCount = 3): string {
  return String(Number(value.toPrecision(digitCount)));
}

export function formatDuration(ms: number): string {
  // A single call can be shorter than the resolution of a browser's clock.
  if (ms === 0) return '< 1 ms';
  if (ms >= 1000) return `${formatNumber(ms / 1000)} s`;
  return ms < 1 ? `${formatNumber(1000 * ms)} µs` : `${formatNumber(ms)} ms`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${formatNumber(bytes / 1e3)} kB` : `${formatNumber(bytes / 1e6)} MB`;
}

export function formatPercent(fraction: number, digitCount = 5): string {
  return `${formatNumber(100 * fraction, digitCount)}%`;
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatTensorType({ dtype, shape }: Pick<Tensor, 'dtype' | 'shape'>): string {
  return `${dtype} [${shape.join(', ')}]`;
}
