import { h } from '../../ui/dom.ts';
import { formatNumber } from '../../ui/format.ts';
import { drawBars } from '../../ui/plots.ts';

const BIN_COUNT = 31;

/**
 * The distribution of `restored` − `original` from −`bound` to `bound`. A bar's height is the square root of its
 * fraction of the values, so that histograms with the same `bound` share both axes, and a flat one stays visible.
 */
export function createErrorHistogram(original: Float32Array, restored: Float32Array, bound: number): HTMLElement {
  const counts = new Array<number>(BIN_COUNT).fill(0);
  for (let i = 0; i < original.length; i++) {
    const position = (restored[i] - original[i]) / bound || 0;
    counts[Math.min(Math.floor(((position + 1) / 2) * BIN_COUNT), BIN_COUNT - 1)]++;
  }
  const heights = counts.map((count) => Math.sqrt(count / original.length));
  const labels = [`−${formatNumber(bound, 2)}`, '0', `+${formatNumber(bound, 2)}`].map((text) => h('span', {}, text));
  return h('div', {}, drawBars(heights, 'Histogram of errors'), h('div', { class: 'axis' }, ...labels));
}
