import { slidingWindow, topK } from 'tensorlane';
import { createSvgElement } from './dom.ts';

const MAX_COLUMN_COUNT = 800;

function createPlot(kind: string, viewBox: string, path: string, description: string): SVGElement {
  const attributes = { class: `plot ${kind}`, viewBox, preserveAspectRatio: 'none', role: 'img' };
  return createSvgElement('svg', { ...attributes, 'aria-label': description }, createSvgElement('path', { d: path }));
}

/** Samples from −`amplitude` to `amplitude`, as a line through the maximum and minimum of each column. */
export function drawWaveform(samples: Float32Array, description: string, amplitude = 1): SVGElement {
  const width = Math.ceil(samples.length / MAX_COLUMN_COUNT);
  const columns = slidingWindow(samples, { width, step: width });
  const [maxima, minima] = [true, false].map((largest) => topK(columns, { k: 1, largest }).values.data);
  const getY = (sample: number): string => (-sample / amplitude).toFixed(3);
  const points = Array.from(maxima, (max, x) => `${x},${getY(max)} ${x},${getY(minima[x])}`);
  return createPlot('line', `0 -1.05 ${points.length} 2.1`, `M${points.join(' ')}`, description);
}

/** One bar for each of `heights`, which are from 0 to 1. */
export function drawBars(heights: number[], description: string): SVGElement {
  const path = heights.map((height, x) => `M${x + 0.1},1 v${-height} h0.8 V1 z`).join(' ');
  return createPlot('bars', `0 0 ${heights.length} 1`, path, description);
}
