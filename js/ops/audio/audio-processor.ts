import { createRangeError, createTypeError } from '../../core/errors.js';
import { isList, parseInt32, parseOneOf } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import { EXTRACTOR_FACTORIES } from './feature-extractors.js';
import { parseSamples } from './inputs.js';
import { MAX_SAMPLE_RATE, ProcessorConfig } from './processor-config.js';
import { parseResampleParams, runResample } from './resample.js';

/** Options of {@link AudioProcessor.process}. */
export interface AudioProcessOptions extends OutOptions {
  /** The sample rate of `samples` in Hz. They are resampled if it is not the model's. */
  sampleRate: number;
}

/** The preprocessing of one Hugging Face audio model. */
export interface AudioProcessor {
  /** The model's sample rate in Hz. */
  readonly sampleRate: number;
  /** Returns the model's main input for mono float samples, with a batch axis of 1. */
  process(samples: TensorLike, options: AudioProcessOptions): Tensor<'float32'>;
}

type ClassName = keyof typeof EXTRACTOR_FACTORIES;

/** The lowest rate at which a frame shift of 10 ms is a whole sample. */
const MIN_MODEL_RATE = 100;
const PROCESS_OPTIONS = ['sampleRate', 'out'] as const;
const WAV2VEC2_SETTINGS = [
  'do_normalize',
  'feature_size',
  'padding_side',
  'padding_value',
  'processor_class',
  'return_attention_mask',
  'sampling_rate',
];

function parseClassName({ op, fields }: ProcessorConfig): ClassName {
  const name = 'config.feature_extractor_type';
  const classNames = Object.keys(EXTRACTOR_FACTORIES) as ClassName[];
  const value = fields.feature_extractor_type;
  if (value !== undefined) return parseOneOf(op, name, value, classNames);
  // The configs of the first wav2vec2 checkpoints predate the field.
  const isWav2Vec2 = 'do_normalize' in fields && Object.keys(fields).every((key) => WAV2VEC2_SETTINGS.includes(key));
  if (isWav2Vec2 && fields.feature_size === 1) return 'Wav2Vec2FeatureExtractor';
  throw createRangeError(op, name, `be one of ${classNames.join(', ')}`, 'undefined');
}

/**
 * The preprocessing that a parsed Hugging Face `preprocessor_config.json` describes, for the Whisper, Wav2Vec2, AST,
 * Parakeet and SeamlessM4T feature extractors. Any other class, or an unsupported setting, is a RangeError.
 *
 * @example
 * const processor = createAudioProcessor({ feature_extractor_type: 'WhisperFeatureExtractor', feature_size: 128 });
 * processor.process(new Float32Array(44100), { sampleRate: 44100 }).shape; // [1, 128, 3000]
 */
export function createAudioProcessor(config: object): AudioProcessor {
  const creator = 'createAudioProcessor';
  if (typeof config !== 'object' || config === null || isList(config)) {
    throw createTypeError(creator, 'config', 'a parsed preprocessor_config.json', config);
  }
  const settings = new ProcessorConfig(creator, config as Record<string, unknown>);
  const createExtractor = EXTRACTOR_FACTORIES[parseClassName(settings)];
  const modelRate = settings.getInteger('sampling_rate', 16000, MAX_SAMPLE_RATE, MIN_MODEL_RATE);
  const { minLength, limit, extract } = createExtractor(settings, modelRate);

  return {
    sampleRate: modelRate,
    process(samples, options) {
      const op = 'AudioProcessor.process';
      const input = parseSamples(op, samples);
      const { sampleRate, out } = parseOptions(op, options, PROCESS_OPTIONS);
      const inputRate = parseInt32(op, 'sampleRate', sampleRate);
      if (inputRate < 1 || inputRate > MAX_SAMPLE_RATE) {
        throw createRangeError(op, 'sampleRate', `be from 1 to ${MAX_SAMPLE_RATE}`, inputRate);
      }
      const length = Math.ceil((input.shape[0] * modelRate) / inputRate);
      if (length < minLength) {
        throw createRangeError(op, 'samples', `have length at least ${minLength} at ${modelRate} Hz`, length);
      }
      if (limit && length > limit.maxLength) {
        const duration = `${(limit.maxLength / modelRate).toFixed(2)} seconds`;
        const rule = `have length at most ${limit.maxLength} at ${modelRate} Hz (${duration}, from ${limit.setting}; split longer audio)`;
        throw createRangeError(op, 'samples', rule, length);
      }
      const parsedOut = parseOut(op, out);
      const resampled =
        inputRate === modelRate
          ? input
          : runResample(op, input, parseResampleParams(op, { inputRate, outputRate: modelRate }));
      const features = extract(op, resampled, parsedOut);
      features.shape.unshift(1);
      return features;
    },
  };
}
