import {
  createAudioProcessor,
  createFbankStream,
  createResampleStream,
  kaldiFbank,
  melSpectrogram,
  pcmToMono,
  resample,
  stft,
  whisperLogMel,
} from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { expectSameResult, runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, FLOAT_DTYPES, TILE_EDGES, VECTOR_EDGES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { tabulate } from './reference.js';

const FULL_SCALE = { uint8: 128, int16: 2 ** 15, int32: 2 ** 31 };

test('scales integer PCM to [-1, 1)', () => {
  expectTensor(pcmToMono(new Uint8Array([0, 128, 255])), 'float32', [3], [-1, 0, 127 / 128]);
  expectTensor(
    pcmToMono(new Int16Array([-32768, -32768, 32767, 32767]), { channelCount: 2 }),
    'float32',
    [2],
    [-1, 1 - 2 ** -15],
  );
  expectTensor(pcmToMono([new Int32Array([-(2 ** 31)]), new Int32Array([2 ** 30])]), 'float32', [1], [-0.25]);
});

test('gives the mean of the channels for every dtype and layout', () => {
  checkProperty(120, (random) => {
    const dtype = random.pickOne([...FLOAT_DTYPES, ...Object.keys(FULL_SCALE)]);
    const channelCount = random.pickOne([2, 1, 3, 4, 5, 6, 9, 19]);
    const length = random.pickOne(channelCount > 3 ? VECTOR_EDGES : [...VECTOR_EDGES, ...TILE_EDGES.slice(1, 3)]);
    const layout = random.pickOne(['interleaved', 'matrix', 'arrays']);
    const scale = FULL_SCALE[dtype] ?? 1;
    const pcm = random.tensor(dtype, layout === 'matrix' ? [channelCount, length] : [channelCount * length], {
      spread: scale,
    });
    const result = runOnEveryMemoryKind([pcm], (x, out) => {
      const getChannel = (channel) => x.data.subarray(channel * length, (channel + 1) * length);
      return pcmToMono(layout === 'arrays' ? tabulate(channelCount, getChannel) : x, { channelCount, out });
    });
    const values = getValues(pcm);
    const expected = tabulate(length, (frame) => {
      const getSample = (channel) =>
        values[layout === 'interleaved' ? frame * channelCount + channel : channel * length + frame];
      return (
        tabulate(channelCount, getSample).reduce((a, b) => a + b) / channelCount / scale - (dtype === 'uint8' ? 1 : 0)
      );
    });
    expectTensor(result, 'float32', [length], expected, { atol: 5e-7 });
  });
});

test.each([
  [new Int16Array(3), { channelCount: 2 }, RangeError, /multiple of channelCount, 2, received 3/],
  [new Int16Array(2), { channelCount: 0 }, RangeError, /channelCount must be at least 1/],
  [[[0], [0]], { channelCount: 3 }, RangeError, /number of channels in pcm, 2, received 3/],
  [[new Int16Array(1)], { channelCount: 2 }, RangeError, /number of channels in pcm, 1, received 2/],
  [[new Int16Array(1), new Int16Array(2)], {}, RangeError, /pcm\[1\] must have the shape of pcm\[0\]/],
  [[new Int16Array(1), new Int32Array(1)], {}, TypeError, /pcm\[1\] must have the dtype of pcm\[0\]/],
  [[[[0]]], {}, RangeError, /received shape \[1, 1, 1\]/],
  [new Uint16Array(2), {}, TypeError, /dtype/],
])('throws for invalid PCM %#', (pcm, options, ErrorClass, pattern) => {
  expectError(() => pcmToMono(pcm, options), ErrorClass, pattern);
});

describe.each(
  Object.entries({
    melSpectrogram: (x) => melSpectrogram(x, { sampleRate: 8000, nFft: 64 }),
    whisperLogMel: (x) => whisperLogMel(x, { seconds: 1 }),
    kaldiFbank: (x) => kaldiFbank(x),
    stft: (x) => stft(x, { nFft: 64 }),
    resample: (x) => resample(x, { inputRate: 3, outputRate: 2 }),
    'ResampleStream.push': (x) => createResampleStream({ inputRate: 3, outputRate: 2 }).push(x),
    'FbankStream.push': (x) => createFbankStream().push(x),
    'AudioProcessor.process': (x) =>
      createAudioProcessor({ feature_extractor_type: 'Wav2Vec2FeatureExtractor' }).process(x, { sampleRate: 16000 }),
  }),
)('the samples of %s', (_, op) => {
  test('may have shape [1, L]', () => {
    const data = Float32Array.from({ length: 500 }, (_, i) => Math.sin(i * i));
    expectSameResult(op({ data, shape: [1, 500] }), op(data));
  });

  test('cause an error that names pcmToMono if they are integers or several channels', () => {
    expectError(() => op(new Int16Array(4)), TypeError, /pcmToMono.*int16/);
    expectError(() => op([new Int16Array(4)]), TypeError, /pcmToMono.*int16/);
    expectError(() => op([new Float32Array(4), new Float32Array(4)]), RangeError, /pcmToMono.*\[2, 4\]/);
  });
});
