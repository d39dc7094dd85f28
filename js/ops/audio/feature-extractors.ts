// The Hugging Face feature extractor classes, each as a composition of audio bindings.
import { createRangeError } from '../../core/errors.js';
import { MAX_ELEMENTS, type Tensor } from '../../core/tensor.js';
import { convert } from '../../inputs/convert.js';
import { audioFeaturesModule, type FeatureNormalization } from '../../prebuilt/audio_features.js';
import type { Out, StoredTensor } from '../../runtime/call.js';
import { runOne } from '../../runtime/run.js';
import { getFbankKey, getFrameGeometry, parseFbankParams, runKaldiFbank } from './kaldi-fbank.js';
import { getMelKey, parseMelParams } from './mel-spectrogram.js';
import type { ProcessorConfig } from './processor-config.js';
import { runWithTables } from './table-cache.js';
import { runWhisperLogMel } from './whisper-log-mel.js';

/** The limit on an FFT length and on a filter count. */
const MAX_SPECTRUM_SIZE = 65536;

/** One feature extractor class with its settings. Lengths count samples at the model's rate. */
export interface FeatureExtractor {
  /** Below this length the reference throws or gives NaN. */
  minLength: number;
  /** The longest clip that the reference does not truncate, and the setting that causes the limit. */
  limit?: { maxLength: number; setting: string };
  /** Returns the model's input without its batch axis. */
  extract(op: string, samples: StoredTensor, out: Out | undefined): Tensor<'float32'>;
}

function normalizeFeatures(
  op: string,
  x: StoredTensor,
  params: FeatureNormalization,
  out: Out | undefined,
): Tensor<'float32'> {
  return runOne(op, audioFeaturesModule, [x], (native) => native.normalizeFeatures(params), out);
}

function createWhisperExtractor(config: ProcessorConfig, sampleRate: number): FeatureExtractor {
  config.requireDefault('dither', 0);
  config.requireDefault('padding_value', 0);
  config.requireDefault('padding_side', 'right');
  const params = {
    nMels: config.getInteger('feature_size', 80, MAX_SPECTRUM_SIZE),
    seconds: config.getInteger('chunk_length', 30, MAX_ELEMENTS),
    sampleRate,
    nFft: config.getInteger('n_fft', 400, MAX_SPECTRUM_SIZE, 2),
    hopLength: config.getInteger('hop_length', 160, MAX_ELEMENTS),
  };
  return {
    minLength: 0,
    limit: { maxLength: params.seconds * sampleRate, setting: `chunk_length ${params.seconds}` },
    extract: (op, samples, out) => runWhisperLogMel(op, samples, params, out),
  };
}

function createWav2Vec2Extractor(config: ProcessorConfig): FeatureExtractor {
  const isNormalized = config.getBoolean('do_normalize', true);
  const normalization = { epsilon: 1e-7, deviationEpsilon: 0, correction: 0, padFrameCount: 0, padValue: 0 };
  return {
    minLength: 0,
    extract: (op, samples, out) =>
      isNormalized
        ? normalizeFeatures(op, samples, normalization, out)
        : convert(op, samples, 'float32', out, audioFeaturesModule),
  };
}

function createAstExtractor(config: ProcessorConfig, sampleRate: number): FeatureExtractor {
  const nMels = config.getInteger('num_mel_bins', 128, MAX_SPECTRUM_SIZE);
  const params = parseFbankParams(config.op, { sampleRate, nMels, window: 'hann' });
  const isNormalized = config.getBoolean('do_normalize', true);
  const std = isNormalized ? config.getNumber('std', 4.5689974) : 0.5;
  if (!(Math.fround(std) > 0)) throw createRangeError(config.op, 'config.std', 'be positive', std);
  const astParams = {
    mean: isNormalized ? config.getNumber('mean', -4.2677393) : 0,
    deviation: 2 * std,
    maxFrameCount: config.getInteger('max_length', 1024, MAX_ELEMENTS),
  };
  const { frameLength, frameShift } = getFrameGeometry(params);
  return {
    minLength: frameLength,
    limit: {
      maxLength: astParams.maxFrameCount * frameShift + frameLength - 1,
      setting: `max_length ${astParams.maxFrameCount}`,
    },
    extract: (op, samples, out) =>
      runWithTables(
        op,
        audioFeaturesModule,
        getFbankKey(params),
        samples,
        (native) => native.astFbank(params, astParams),
        out,
      ),
  };
}

function createParakeetExtractor(config: ProcessorConfig, sampleRate: number): FeatureExtractor {
  const nFft = config.getInteger('n_fft', 512, MAX_SPECTRUM_SIZE);
  const params = parseMelParams(config.op, {
    sampleRate,
    nFft,
    hopLength: config.getInteger('hop_length', 160, MAX_ELEMENTS),
    winLength: config.getInteger('win_length', 400, nFft),
    nMels: config.getInteger('feature_size', 80, MAX_SPECTRUM_SIZE),
    preemphasis: config.fields.preemphasis === null ? 0 : config.getNumber('preemphasis', 0.97),
  });
  const key = getMelKey('parakeet', params);
  // The reference masks its last frame with zeros.
  const normalization = { epsilon: 0, deviationEpsilon: 1e-5, correction: 1, padFrameCount: 1, padValue: 0 };
  return {
    minLength: 2 * params.hopLength + (nFft % 2),
    extract(op, samples, out) {
      const features = runWithTables(op, audioFeaturesModule, key, samples, (native) => native.parakeetLogMel(params));
      return normalizeFeatures(op, features, normalization, out);
    },
  };
}

function createSeamlessExtractor(config: ProcessorConfig): FeatureExtractor {
  config.requireDefault('sampling_rate', 16000);
  config.requireDefault('padding_side', 'right');
  const nMels = config.getInteger('num_mel_bins', 80, MAX_SPECTRUM_SIZE);
  const stride = config.getInteger('stride', 2, 2);
  const padValue = config.getNumber('padding_value', 0);
  const params = parseFbankParams(config.op, { nMels, scale: 32768 });
  const { frameLength, frameShift } = getFrameGeometry(params);

  return {
    minLength: frameLength + frameShift,
    extract(op, samples, out) {
      const features = runKaldiFbank(op, samples, params);
      const padFrameCount = features.shape[0] % 2;
      const normalization = { epsilon: 1e-7, deviationEpsilon: 0, correction: 1, padFrameCount, padValue };
      const result = normalizeFeatures(op, features, normalization, out);
      result.shape = [result.shape[0] / stride, nMels * stride];
      return result;
    },
  };
}

/** By `feature_extractor_type`. */
export const EXTRACTOR_FACTORIES = {
  WhisperFeatureExtractor: createWhisperExtractor,
  Wav2Vec2FeatureExtractor: createWav2Vec2Extractor,
  ASTFeatureExtractor: createAstExtractor,
  ParakeetFeatureExtractor: createParakeetExtractor,
  SeamlessM4TFeatureExtractor: createSeamlessExtractor,
};
