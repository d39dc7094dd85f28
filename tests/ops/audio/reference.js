// Reference implementations of the audio ops, in float64, with a direct DFT and dense filters.
const { abs, ceil, cos, exp, floor, hypot, log, log10, max, min, PI, sin, sqrt } = Math;

export const tabulate = (length, getValue) => Array.from({ length }, (_, i) => getValue(i));
const computeHann = (i, period) => 0.5 - 0.5 * cos((2 * PI * i) / period);
const computeDot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const transposeFrames = (frames, rowCount) => tabulate(rowCount, (row) => frames.map((frame) => frame[row])).flat(2);
const spaceEvenly = (first, last, count) => tabulate(count, (i) => first + ((last - first) * i) / (count - 1));

/** Returns a function from a frame, followed by zeros up to `nFft`, to its [real, imaginary] bins. */
function createDft(nFft) {
  const cosines = tabulate(nFft, (i) => cos((2 * PI * i) / nFft));
  const sines = tabulate(nFft, (i) => sin((2 * PI * i) / nFft));
  return (frame) =>
    tabulate((nFft >> 1) + 1, (bin) => {
      let re = 0;
      let im = 0;
      for (let i = 0; i < frame.length; i++) {
        if (frame[i] === 0) continue;
        re += frame[i] * cosines[(i * bin) % nFft];
        im -= frame[i] * sines[(i * bin) % nFft];
      }
      return [re, im];
    });
}

const HTK_SCALE = { toMel: (hz) => 2595 * log10(1 + hz / 700), toHertz: (mel) => 700 * (10 ** (mel / 2595) - 1) };
const SLANEY_SCALE = {
  toMel: (hz) => (hz < 1000 ? (3 * hz) / 200 : 15 + (27 * log(hz / 1000)) / log(6.4)),
  toHertz: (mel) => (mel < 15 ? (200 * mel) / 3 : 1000 * exp(((mel - 15) * log(6.4)) / 27)),
};

function createFilters(vertices, frequencies, hasUnitArea) {
  return tabulate(vertices.length - 2, (i) => {
    const [left, center, right] = vertices.slice(i);
    const height = hasUnitArea ? 2 / (right - left) : 1;
    return frequencies.map((f) => height * max(0, min((f - left) / (center - left), (right - f) / (right - center))));
  });
}

/** Reflects an index about the edge samples or, with `edgeRepeats` 1, about the edges. */
function reflectIndex(position, length, edgeRepeats) {
  if (length === 1) return 0;
  let index = position;
  while (index < 0 || index >= length) index = index < 0 ? -index - edgeRepeats : 2 * length - 2 + edgeRepeats - index;
  return index;
}

/** `nFft` weights. */
export function getCenteredWindow({ nFft, winLength = nFft, window }) {
  const weights = window ?? tabulate(winLength, (i) => (winLength === 1 ? 1 : computeHann(i, winLength)));
  return tabulate(nFft, (i) => weights[i - ((nFft - weights.length) >> 1)] ?? 0);
}

function computeSpectra(x, options) {
  const { nFft, hopLength = nFft >> 2, center = true, padMode } = options;
  const window = getCenteredWindow(options);
  const getSample = (index) => (padMode === 'reflect' ? x[reflectIndex(index, x.length, 0)] : (x[index] ?? 0));
  const padding = center ? nFft >> 1 : 0;
  const transform = createDft(nFft);
  const spectra = [];
  for (let start = -padding; start + nFft <= x.length + padding; start += hopLength) {
    spectra.push(transform(window.map((weight, i) => weight * getSample(start + i))));
  }
  return spectra;
}

export function referenceStft(x, options) {
  const spectra = computeSpectra(x, { padMode: 'reflect', ...options });
  const binCount = (options.nFft >> 1) + 1;
  return { shape: [binCount, spectra.length, 2], values: transposeFrames(spectra, binCount) };
}

/** `envelope` is the overlap-added squared window at each sample that a frame covers. */
export function referenceIstft(spectrum, frameCount, options) {
  const { nFft, hopLength, center = true, length } = options;
  const window = getCenteredWindow(options);
  const sums = new Float64Array((frameCount - 1) * hopLength + nFft);
  const envelope = new Float64Array(sums.length);
  for (let frame = 0; frame < frameCount; frame++) {
    for (let i = 0; i < nFft; i++) {
      let sample = 0;
      for (let bin = 0; 2 * bin <= nFft; bin++) {
        const index = 2 * (bin * frameCount + frame);
        const angle = (2 * PI * bin * i) / nFft;
        sample += ((2 * bin) % nFft === 0 ? 1 : 2) * (spectrum[index] * cos(angle) - spectrum[index + 1] * sin(angle));
      }
      sums[frame * hopLength + i] += (sample / nFft) * window[i];
      envelope[frame * hopLength + i] += window[i] ** 2;
    }
  }
  const padding = center ? nFft >> 1 : 0;
  const values = tabulate(length ?? sums.length - 2 * padding, (i) =>
    padding + i < sums.length ? sums[padding + i] / envelope[padding + i] : 0,
  );
  return { values, envelope: envelope.subarray(padding, padding + values.length) };
}

export function referenceMelSpectrogram(x, options) {
  const { sampleRate, nFft, nMels, fMin = 0, fMax = sampleRate / 2 } = options;
  const { power = 2, htk = false, norm = 'slaney', preemphasis = 0 } = options;
  const { toMel, toHertz } = htk ? HTK_SCALE : SLANEY_SCALE;
  const frequencies = tabulate((nFft >> 1) + 1, (bin) => (bin * sampleRate) / nFft);
  const vertices = spaceEvenly(toMel(fMin), toMel(fMax), nMels + 2).map(toHertz);
  const filters = createFilters(vertices, frequencies, norm === 'slaney');
  const signal = x.map((sample, i) => sample - preemphasis * (x[i - 1] ?? 0));
  const frames = computeSpectra(signal, options).map((bins) => {
    const spectrum = bins.map(([re, im]) => hypot(re, im) ** power);
    return filters.map((filter) => computeDot(filter, spectrum));
  });
  return { shape: [nMels, frames.length], values: transposeFrames(frames, nMels) };
}

export function referenceWhisperLogMel(x, { nMels, seconds }) {
  const padded = tabulate(16000 * seconds, (i) => x[i] ?? 0);
  const frameCount = 100 * seconds;
  const logs = referenceMelSpectrogram(padded, {
    sampleRate: 16000,
    nFft: 400,
    hopLength: 160,
    nMels,
    padMode: 'reflect',
  })
    .values.filter((_, i) => i % (frameCount + 1) < frameCount)
    .map((energy) => log10(max(energy, 1e-10)));
  const maxLog = logs.reduce((a, b) => max(a, b));
  return { shape: [nMels, frameCount], values: logs.map((value) => (max(value, maxLog - 8) + 4) / 4) };
}

const KALDI_WINDOWS = {
  povey: (hann) => hann ** 0.85,
  hamming: (hann) => 0.08 + 0.92 * hann,
  hann: (hann) => hann,
  rectangular: () => 1,
};

export function referenceKaldiFbank(x, options) {
  const { sampleRate = 16000, nMels = 80, frameLengthMs = 25, frameShiftMs = 10, snipEdges = true } = options;
  const { window = 'povey', fMin = 20, fMax = 0, scale = 1 } = options;
  const [length, shift] = [frameLengthMs, frameShiftMs].map((ms) => floor(sampleRate * ms * 0.001));
  let nFft = 2;
  while (nFft < length) nFft *= 2;
  const { toMel } = HTK_SCALE;
  const frequencies = tabulate(nFft / 2, (bin) => toMel((bin * sampleRate) / nFft));
  const vertices = spaceEvenly(toMel(fMin), toMel(fMax > 0 ? fMax : sampleRate / 2 + fMax), nMels + 2);
  const filters = createFilters(vertices, frequencies, false);
  const weights = tabulate(length, (i) => KALDI_WINDOWS[window](computeHann(i, length - 1)));
  const frameCount = max(0, floor(snipEdges ? 1 + (x.length - length) / shift : (x.length + (shift >> 1)) / shift));
  const transform = createDft(nFft);
  const frames = tabulate(frameCount, (t) => {
    const start = t * shift + (snipEdges ? 0 : (shift >> 1) - (length >> 1));
    const raw = tabulate(length, (i) => scale * x[reflectIndex(start + i, x.length, 1)]);
    const mean = raw.reduce((a, b) => a + b) / length;
    const frame = raw.map((value, i) => (value - mean - 0.97 * (raw[max(i - 1, 0)] - mean)) * weights[i]);
    const spectrum = transform(frame).map(([re, im]) => re * re + im * im);
    return filters.map((filter) => log(max(computeDot(filter, spectrum), 2 ** -23)));
  });
  return { shape: [frameCount, nMels], values: frames.flat() };
}

const RESAMPLE_FILTERS = {
  'kaiser-best': { width: 64, rolloff: 0.9475937167399596, beta: 14.769656459379492 },
  'kaiser-fast': { width: 16, rolloff: 0.85, beta: 8.555504641634386 },
  hann: { width: 6, rolloff: 0.99 },
};

function computeBesselI0(x) {
  let sum = 1;
  for (let k = 1, term = 1; k < 32; k++) {
    term *= (x / (2 * k)) ** 2;
    sum += term;
  }
  return sum;
}

/** One sample of the result. */
export function referenceResample(x, outputIndex, { inputRate, outputRate, filter = 'kaiser-best' }) {
  if (inputRate === outputRate) return x[outputIndex];
  const { width, rolloff, beta } = RESAMPLE_FILTERS[filter];
  const cutoff = (rolloff * min(inputRate, outputRate)) / inputRate;
  const position = (outputIndex * inputRate) / outputRate;
  const end = min(x.length, ceil(position + width / cutoff));
  const peak = computeBesselI0(beta);
  let sum = 0;
  for (let i = max(0, floor(position - width / cutoff)); i < end; i++) {
    const t = (i - position) * cutoff;
    if (abs(t) >= width) continue;
    const window = beta ? computeBesselI0(beta * sqrt(1 - (t / width) ** 2)) / peak : cos((PI * t) / width / 2) ** 2;
    sum += x[i] * cutoff * window * (t === 0 ? 1 : sin(PI * t) / (PI * t));
  }
  return sum;
}
