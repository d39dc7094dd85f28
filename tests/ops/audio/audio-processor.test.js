import { readFileSync } from 'node:fs';
import { createAudioProcessor, resample } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { expectSameResult, runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { expectTensor } from '../../support/values.js';

const { cases } = JSON.parse(readFileSync(new URL('fixtures/transformers.json', import.meta.url), 'utf8'));

/** The signal of fixtures/generate_transformers.py. */
function createSignal(length) {
  const data = Float32Array.from({ length }, (_, i) => 0.4 * Math.sin((i * i) / 9000) + ((i * i * 7919) % 1009) / 5045);
  return { data, shape: [length] };
}

const createProcessor = (name, settings) =>
  createAudioProcessor({ feature_extractor_type: `${name}FeatureExtractor`, ...settings });

test.each(cases)('matches transformers on $length samples with $config', ({ config, length, shape, step, values }) => {
  const processor = createAudioProcessor(config);
  const { sampleRate } = processor;
  const result = runOnEveryMemoryKind([createSignal(length)], (x, out) => processor.process(x, { sampleRate, out }));
  expectTensor({ ...result, data: result.data.filter((_, i) => i % step === 0) }, 'float32', shape, values, {
    atol: 1e-3,
  });
});

test('resamples audio at another rate', () => {
  const processor = createProcessor('Parakeet');
  const x = createSignal(5000);
  const resampled = resample(x, { inputRate: 44100, outputRate: 16000 });
  expectSameResult(processor.process(x, { sampleRate: 44100 }), processor.process(resampled, { sampleRate: 16000 }));
});

test('recognizes a wav2vec2 config without a class name, and returns float32 for any float samples', () => {
  const config = { do_normalize: true, feature_size: 1, padding_side: 'right', padding_value: 0, sampling_rate: 16000 };
  expectTensor(createAudioProcessor(config).process([1, 3], { sampleRate: 16000 }), 'float32', [1, 2], [-1, 1], {
    atol: 1e-6,
  });
  expect(createAudioProcessor(config).process([], { sampleRate: 16000 }).shape).toEqual([1, 0]);
});

test.each([
  ['Whisper', { chunk_length: 1 }, 16000, 16001, /at most 16000 .*chunk_length 1.*received 16001/],
  ['AST', { max_length: 3 }, 879, 880, /at most 879 .*max_length 3.*received 880/],
  ['AST', { max_length: 3 }, 400, 399, /at least 400/],
  ['Parakeet', {}, 320, 319, /at least 320/],
  ['SeamlessM4T', {}, 560, 559, /at least 560/],
])('%s with %j accepts %i samples and throws for %i', (name, settings, validLength, invalidLength, pattern) => {
  const process = (length) => createProcessor(name, settings).process(createSignal(length), { sampleRate: 16000 });
  expect(process(validLength).data.every(Number.isFinite)).toBe(true);
  expectError(() => process(invalidLength), RangeError, pattern);
});

test.each([
  ['Clap', {}, RangeError, /feature_extractor_type must be one of .*received "ClapFeatureExtractor"/],
  ['Whisper', { feature_extractor_type: undefined }, RangeError, /feature_extractor_type/],
  ['Whisper', { dither: 0.1 }, RangeError, /config.dither must be 0/],
  ['Whisper', { padding_side: 'left' }, RangeError, /config.padding_side must be "right"/],
  ['Whisper', { feature_size: '80' }, TypeError, /config.feature_size must be an integer/],
  ['AST', { std: 0 }, RangeError, /config.std must be positive/],
  ['Parakeet', { win_length: 513 }, RangeError, /config.win_length must be from 1 to 512/],
  ['SeamlessM4T', { stride: 3 }, RangeError, /config.stride/],
])('throws for %s with %j', (name, settings, ErrorClass, pattern) => {
  expectError(() => createProcessor(name, settings), ErrorClass, pattern);
});

test('requires a parsed config and a sampleRate', () => {
  expectError(() => createAudioProcessor('{}'), TypeError, /config must be a parsed preprocessor_config.json/);
  expectError(() => createProcessor('Whisper').process([]), TypeError, /sampleRate must be an integer/);
  expectError(() => createProcessor('Whisper').process([], { sampleRate: 0 }), RangeError, /sampleRate must be from 1/);
});
