import {
  createAudioProcessor,
  createFbankStream,
  kaldiFbank,
  melSpectrogram,
  powerToDb,
  whisperLogMel,
} from 'tensorlane';
import { convertPowerToDb, createMelLoopBaseline } from '../baselines/audio-loops.js';
import { createLoopBaseline } from '../baselines/javascript.js';
import { loadTransformers } from '../baselines/transformers.js';
import { type Baseline, type BenchmarkCase, defineCase, formatTensor } from '../harness/case.js';
import { createRandomTensor } from '../harness/data.js';
import {
  CHUNK_LENGTH,
  createNoise,
  createOneCallBaseline,
  createStreamDriver,
  STREAM_TARGET,
} from './audio-signals.js';

type Features = { data: ArrayLike<unknown>; dims: number[] };

function createTransformersBaseline(
  extract: () => Promise<Features>,
  getValues = ({ data }: Features) => data as Float32Array,
): Baseline {
  return { name: 'Transformers.js', run: extract, getValues: async () => getValues(await extract()), tolerance: 5e-3 };
}

function createWhisperCase(clipSeconds: number, nMels: number, seconds: number): BenchmarkCase {
  return defineCase(
    `whisperLogMel ${clipSeconds} s of ${seconds} s, ${nMels} mels`,
    // tensorlane skips the frames that contain only padding.
    clipSeconds < seconds / 2 ? 'unrepresentative' : 'prePostProcessing',
    async () => {
      const x = createNoise(clipSeconds, 16000);
      const extractor = new (await loadTransformers()).WhisperFeatureExtractor({
        feature_size: nMels,
        sampling_rate: 16000,
        n_fft: 400,
        hop_length: 160,
        n_samples: 16000 * seconds,
        nb_max_frames: 100 * seconds,
      });
      return {
        inputs: [x],
        run: ([input], out) => whisperLogMel(input, { nMels, seconds, out }),
        baselines: [createTransformersBaseline(async () => (await extractor._call(x.data)).input_features)],
      };
    },
    { ratio: 15, baseline: 'Transformers.js' },
  );
}

/** CLAP's extractor gives `[frames, mels]` in decibels. */
function convertClapToEnergies({ data, dims: [frameCount, melCount] }: Features): Float32Array {
  return Float32Array.from(
    { length: frameCount * melCount },
    (_, i) => 10 ** ((data[(i % frameCount) * melCount + Math.floor(i / frameCount)] as number) / 10),
  );
}

function createMelCase(
  seconds: number,
  sampleRate: number,
  nFft: number,
  hopLength: number,
  nMels: number,
): BenchmarkCase {
  return defineCase(
    `melSpectrogram ${seconds} s at ${sampleRate} Hz, ${nFft}/${hopLength}, ${nMels} mels`,
    seconds * sampleRate < 4096 ? 'small' : 'prePostProcessing',
    async () => {
      const x = createNoise(seconds, sampleRate);
      const extractor = new (await loadTransformers()).ClapFeatureExtractor({
        nb_frequency_bins: (nFft >> 1) + 1,
        feature_size: nMels,
        frequency_min: 0,
        frequency_max: sampleRate / 2,
        sampling_rate: sampleRate,
        fft_window_size: nFft,
        hop_length: hopLength,
      });
      const { mel_filters_slaney: filters, window } = extractor;
      const baselines = [
        createTransformersBaseline(() => extractor._extract_fbank_features(x.data, filters), convertClapToEnergies),
      ];
      if (Number.isInteger(Math.log2(nFft))) {
        baselines.push(createMelLoopBaseline(x.data, { nFft, hopLength, window, filters, isKaldi: false }));
      }
      return {
        inputs: [x],
        run: ([input], out) => melSpectrogram(input, { sampleRate, nFft, hopLength, nMels, padMode: 'reflect', out }),
        baselines,
      };
    },
  );
}

function createKaldiCase(seconds: number, nMels: number, window: 'povey' | 'hamming'): BenchmarkCase {
  const kind = seconds * 16000 < 4096 ? 'small' : 'prePostProcessing';
  return defineCase(`kaldiFbank ${seconds} s, ${nMels} mels, ${window}`, kind, async () => {
    const x = createNoise(seconds, 16000, 32768);
    // Transformers.js scales its samples itself.
    const unscaled = x.data.map((sample) => sample / 32768);
    const { SeamlessM4TFeatureExtractor, WeSpeakerFeatureExtractor } = await loadTransformers();
    const Extractor = window === 'povey' ? SeamlessM4TFeatureExtractor : WeSpeakerFeatureExtractor;
    const extractor = new Extractor({ sampling_rate: 16000, num_mel_bins: nMels });
    const [frameCount] = kaldiFbank(x).shape;
    const config = {
      nFft: 512,
      hopLength: 160,
      window: extractor.window,
      filters: extractor.mel_filters,
      isKaldi: true,
    };
    return {
      inputs: [x],
      run: ([input], out) => kaldiFbank(input, { nMels, window, out }),
      baselines: [
        createTransformersBaseline(() => extractor._extract_fbank_features(unscaled, frameCount)),
        createMelLoopBaseline(x.data, config),
      ],
    };
  });
}

function createFbankStreamCase(): BenchmarkCase {
  return defineCase(
    `createFbankStream 2 s, chunks of ${CHUNK_LENGTH}, against one call`,
    'unrepresentative',
    () => {
      const x = createNoise(2, 16000);
      return {
        inputs: [x],
        run: createStreamDriver(createFbankStream(), x.data, kaldiFbank(x).data.length),
        takesOut: false,
        getValues: (values) => values,
        baselines: [createOneCallBaseline((out) => kaldiFbank(x, { out }))],
      };
    },
    STREAM_TARGET,
  );
}

function createPowerToDbCase(shape: number[]): BenchmarkCase {
  return defineCase(`powerToDb ${formatTensor('float32', shape)}`, 'prePostProcessing', () => {
    const x = createRandomTensor('float32', shape, [0, 100]);
    return {
      inputs: [x],
      run: ([input], out) => powerToDb(input, { ref: 'max', out }),
      baselines: [createLoopBaseline(convertPowerToDb, [x.data], { tolerance: 1e-4 })],
    };
  });
}

const PROCESSOR_SETTINGS = {
  Wav2Vec2FeatureExtractor: { do_normalize: true },
  ASTFeatureExtractor: { num_mel_bins: 128, max_length: 1024, do_normalize: true, mean: -4.2677393, std: 4.5689974 },
  ParakeetFeatureExtractor: { feature_size: 80, n_fft: 512, win_length: 400, hop_length: 160, preemphasis: 0.97 },
  SeamlessM4TFeatureExtractor: { num_mel_bins: 80, stride: 2 },
};

function createProcessorCase(className: keyof typeof PROCESSOR_SETTINGS): BenchmarkCase {
  return defineCase(`createAudioProcessor 5 s, ${className}`, 'prePostProcessing', async () => {
    const x = createNoise(5, 16000);
    const config = { feature_extractor_type: className, sampling_rate: 16000, ...PROCESSOR_SETTINGS[className] };
    const processor = createAudioProcessor(config);
    const extractor = new (await loadTransformers())[className](config);
    const extract = async () => {
      const outputs: Record<string, Features> = await extractor._call(x.data);
      return outputs.input_features ?? outputs.input_values;
    };
    return {
      inputs: [x],
      run: ([input], out) => processor.process(input, { sampleRate: 16000, out }),
      baselines: [createTransformersBaseline(extract)],
    };
  });
}

export const FEATURE_CASES = [
  createWhisperCase(30, 80, 30),
  createWhisperCase(5, 128, 5),
  createWhisperCase(1, 80, 1),
  createWhisperCase(1, 80, 30),
  createMelCase(0.1, 16000, 512, 160, 40),
  createMelCase(1, 16000, 400, 160, 64),
  createMelCase(10, 22050, 2048, 512, 128),
  createMelCase(10, 48000, 1024, 480, 64),
  createMelCase(1, 44100, 882, 441, 64),
  createMelCase(1, 16000, 1018, 256, 80),
  createKaldiCase(0.1, 80, 'povey'),
  createKaldiCase(1, 80, 'povey'),
  createKaldiCase(10, 23, 'hamming'),
  createKaldiCase(20, 80, 'povey'),
  createFbankStreamCase(),
  createPowerToDbCase([64, 101]),
  createPowerToDbCase([128, 431]),
  createPowerToDbCase([1025, 1000]),
  createProcessorCase('Wav2Vec2FeatureExtractor'),
  createProcessorCase('ASTFeatureExtractor'),
  createProcessorCase('ParakeetFeatureExtractor'),
  createProcessorCase('SeamlessM4TFeatureExtractor'),
];
