import { istft, stft } from 'tensorlane';
import { createPffftIstftBaseline, createPffftStftBaseline } from '../baselines/audio-libraries.js';
import { type BenchmarkCase, defineCase } from '../harness/case.js';
import { createNoise } from './audio-signals.js';

type Geometry = [seconds: number, sampleRate: number, nFft: number, hopLength: number];

/** PFFFT needs a multiple of 32. */
const GEOMETRIES: Geometry[] = [
  [1, 16000, 512, 256],
  [10, 16000, 512, 128],
  [5, 48000, 960, 480],
  [10, 22050, 1024, 256],
  [10, 44100, 4096, 1024],
];

function formatGeometry([seconds, sampleRate, nFft, hopLength]: Geometry): string {
  return `${seconds} s at ${sampleRate} Hz, ${nFft}/${hopLength}`;
}

function createStftCase(geometry: Geometry): BenchmarkCase {
  const [seconds, sampleRate, nFft, hopLength] = geometry;
  return defineCase(
    `stft ${formatGeometry(geometry)}`,
    seconds * sampleRate < 4096 ? 'small' : 'prePostProcessing',
    () => {
      const x = createNoise(seconds, sampleRate);
      return {
        inputs: [x],
        run: ([input], out) => stft(input, { nFft, hopLength, center: false, out }),
        baselines: [createPffftStftBaseline(x.data, nFft, hopLength)],
      };
    },
  );
}

function createIstftCase(geometry: Geometry): BenchmarkCase {
  const [seconds, sampleRate, nFft, hopLength] = geometry;
  return defineCase(`istft ${formatGeometry(geometry)}`, 'prePostProcessing', () => {
    const spectrum = stft(createNoise(seconds, sampleRate), { nFft, hopLength });
    return {
      inputs: [spectrum],
      run: ([input], out) => istft(input, { nFft, hopLength, out }),
      baselines: [createPffftIstftBaseline(spectrum.data, nFft, hopLength)],
    };
  });
}

export const STFT_CASES = [
  ...GEOMETRIES.map(createStftCase),
  createStftCase([0.032, 16000, 512, 256]),
  ...GEOMETRIES.map(createIstftCase),
];
