import { maxPool, slidingWindow, type Tensor } from 'tensorlane';
import { createFigure, h } from '../../ui/dom.ts';
import { formatNumber, formatPercent, formatTensorType } from '../../ui/format.ts';
import { drawHeatMap, HEAT_COLORS, type ValueRange } from '../../ui/images.ts';
import { drawWaveform } from '../../ui/plots.ts';
import { SAMPLE_RATE, type Segment, type SpectrogramSettings } from './pipeline.ts';

const DECIBEL_RANGE: ValueRange = [-90, 0];
const MAX_COLUMN_COUNT = 2000;
const FREQUENCY_TICKS_HZ = [500, 1000, 2000, 4000];
const TIME_STEPS_SECONDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60];
const MAX_TIME_TICK_COUNT = 8;
/** A narrower speech segment gets no label or outline, which would cover the spectrogram. */
const MIN_LABELLED_FRACTION = 0.16;
const SHOWN_FRAME_COUNT = 4;
/** Frames are scaled to their peak, but near silence stays flat. */
const MIN_FRAME_AMPLITUDE = 0.05;

/** Slaney's mel scale, which is `melSpectrogram`'s default. */
function convertHzToMel(hz: number): number {
  return hz < 1000 ? (3 * hz) / 200 : 15 + (27 * Math.log(hz / 1000)) / Math.log(6.4);
}

function createFrequencyAxis(bandCount: number): HTMLElement {
  const ticks = FREQUENCY_TICKS_HZ.map((hz) => {
    // Band i is centred on the mel (i + 1)/(bandCount + 1) of the maximum, and is drawn at (i + 0.5)/bandCount.
    const position = ((convertHzToMel(hz) / convertHzToMel(SAMPLE_RATE / 2)) * (bandCount + 1) - 0.5) / bandCount;
    return h('li', { style: `bottom: ${formatPercent(position)}` }, `${hz / 1000} kHz`);
  });
  return h('ol', { class: 'frequency-axis', 'aria-label': 'Frequency' }, ...ticks);
}

function createTimeAxis(duration: number): HTMLElement {
  const step = TIME_STEPS_SECONDS.find((step) => duration / step <= MAX_TIME_TICK_COUNT) ?? duration;
  const ticks = Array.from({ length: Math.ceil((0.95 * duration) / step) }, (_, index) =>
    h('li', { style: `left: ${formatPercent((index * step) / duration)}` }, `${formatNumber(index * step)} s`),
  );
  return h('ol', { class: 'time-axis', 'aria-label': 'Time' }, ...ticks);
}

/** Pools frames, because a canvas's width is limited. */
function limitColumns(decibels: Tensor<'float32'>): Tensor<'float32'> {
  const size = Math.ceil(decibels.shape[1] / MAX_COLUMN_COUNT);
  const pooled = maxPool({ ...decibels, shape: [1, ...decibels.shape] }, { kernelShape: [size], strides: [size] });
  return { ...pooled, shape: pooled.shape.slice(1) };
}

function getSpanStyle({ start, end }: Segment, duration: number): string {
  return `left: ${formatPercent(start / duration)}; width: ${formatPercent((end - start) / duration)}`;
}

export function createSpectrogramView(decibels: Tensor<'float32'>, duration: number) {
  const segmentList = h('ol', { class: 'speech-segments', 'aria-label': 'Speech segments' });
  const colorBar = h('i', { style: `background: linear-gradient(to right, ${HEAT_COLORS.join(', ')})` });
  const plot = h(
    'div',
    { class: 'spectrogram' },
    createFrequencyAxis(decibels.shape[0]),
    h('div', {}, drawHeatMap(limitColumns(decibels), DECIBEL_RANGE, 'Mel spectrogram'), segmentList),
    createTimeAxis(duration),
    h('p', { class: 'color-scale' }, `−${-DECIBEL_RANGE[0]} dB`, colorBar, `${DECIBEL_RANGE[1]} dB (full scale)`),
  );
  return {
    element: createFigure('Mel spectrogram', formatTensorType(decibels), plot),
    showSegments(segments: Segment[]): void {
      for (const segment of segments) {
        const title = `Speech from ${segment.start.toFixed(2)} s to ${segment.end.toFixed(2)} s`;
        const isWide = (segment.end - segment.start) / duration >= MIN_LABELLED_FRACTION;
        const attributes = { class: isWide ? 'wide' : '', style: getSpanStyle(segment, duration), title };
        segmentList.append(h('li', { ...attributes, 'aria-label': title }, isWide ? 'speech' : ''));
      }
    },
  };
}

/** The waveform, and the frames at `position`, which is from 0 to 1. */
export function createFrameViews(samples: Float32Array, settings: SpectrogramSettings, position: number) {
  const { frameWidth: width, frameStep: step } = settings;
  const frameCount = Math.floor((samples.length - width) / step) + 1;
  const shownCount = Math.min(SHOWN_FRAME_COUNT, frameCount);
  const firstIndex = Math.round((frameCount - shownCount) * position);
  const span = { start: firstIndex * step, end: (firstIndex + shownCount - 1) * step + width };
  const frames = slidingWindow(samples.subarray(span.start, span.end), { width, step });
  const amplitude = frames.data.reduce((max, sample) => Math.max(max, Math.abs(sample)), MIN_FRAME_AMPLITUDE);
  const framePlots = Array.from({ length: shownCount }, (_, index) => {
    const name = `frame ${firstIndex + index}`;
    const plot = drawWaveform(frames.data.subarray(index * width, (index + 1) * width), name, amplitude);
    return h('div', {}, plot, h('div', { class: 'axis' }, name));
  });
  const marker = h('i', { style: getSpanStyle(span, samples.length) });
  return [
    createFigure('Waveform', '', h('div', { class: 'waveform' }, drawWaveform(samples, 'Waveform'), marker)),
    createFigure(
      'Frames',
      `slidingWindow, ${formatTensorType(frames)}, ±${formatNumber(amplitude, 2)}`,
      h('div', { class: 'frames' }, ...framePlots),
    ),
  ];
}
