import { createAudioProcessor, createFbankStream, createResampleStream, stft, tensor } from 'tensorlane';

const createChirp = () => tensor(Float32Array.from({ length: 500 }, (_, i) => Math.sin((i * i) / 400)));
const createWindow = () => [0.25, 0.5, 0.75, 1, 1, 0.75, 0.5, 0.25];
const createResampleOptions = () => ({ inputRate: 44100, outputRate: 16000, filter: 'kaiser-fast' });
const createFbankOptions = () => ({
  sampleRate: 8000,
  nMels: 6,
  frameLengthMs: 20,
  frameShiftMs: 8,
  snipEdges: false,
  window: 'hamming',
  fMin: 50,
  fMax: -200,
  scale: 32768,
});
const createConfig = () => ({ feature_extractor_type: 'ParakeetFeatureExtractor', feature_size: 6 });

function createStreamSamples(name, createStream, createOptions) {
  const create = () => {
    const stream = createStream(createOptions());
    stream.push(createChirp());
    return stream;
  };
  return [
    { name, args: () => [createOptions()] },
    { name: `${name}().push`, create, args: () => [createChirp()] },
    { name: `${name}().flush`, create, args: () => [] },
  ];
}

export default [
  {
    name: 'pcmToMono',
    args: () => [tensor([100, -300, 32767, 5], { dtype: 'int16' }), { channelCount: 2 }],
    optionsIndex: 1,
  },
  { name: 'resample', args: () => [createChirp(), createResampleOptions()], optionsIndex: 1 },
  ...createStreamSamples('createResampleStream', createResampleStream, createResampleOptions),
  {
    name: 'stft',
    args: () => [createChirp(), { nFft: 14, hopLength: 40, window: createWindow(), center: true, padMode: 'constant' }],
    optionsIndex: 1,
  },
  {
    name: 'istft',
    args: () => [
      stft([1, -2, 3, 4, 0, 5, -6, 7], { nFft: 10 }),
      { nFft: 10, hopLength: 2, window: createWindow(), center: true, length: 7 },
    ],
    optionsIndex: 1,
  },
  {
    name: 'melSpectrogram',
    args: () => [
      createChirp(),
      {
        sampleRate: 8000,
        nFft: 64,
        hopLength: 32,
        winLength: 48,
        nMels: 6,
        fMin: 50,
        fMax: 3800,
        power: 1.5,
        center: true,
        padMode: 'reflect',
        htk: true,
        norm: 'none',
      },
    ],
    optionsIndex: 1,
  },
  {
    name: 'melSpectrogram',
    args: () => [
      createChirp(),
      { sampleRate: 8000, nFft: 16, hopLength: 64, nMels: 3, window: createWindow(), preemphasis: 0.97 },
    ],
    optionsIndex: 1,
  },
  {
    name: 'powerToDb',
    args: () => [tensor([4, 0.5, 0, 1e-3], { dtype: 'float32' }), { ref: 2, amin: 1e-5, topDb: 40 }],
    optionsIndex: 1,
  },
  { name: 'whisperLogMel', args: () => [createChirp(), { nMels: 8, seconds: 1 }], optionsIndex: 1 },
  { name: 'kaldiFbank', args: () => [createChirp(), createFbankOptions()], optionsIndex: 1 },
  ...createStreamSamples('createFbankStream', createFbankStream, createFbankOptions),
  // A config may hold null and unknown keys. Without a prototype, the contract tests do not treat it as options.
  { name: 'createAudioProcessor', args: () => [Object.assign(Object.create(null), createConfig())] },
  {
    name: 'createAudioProcessor().process',
    create: () => createAudioProcessor(createConfig()),
    args: () => [createChirp(), { sampleRate: 8000 }],
    optionsIndex: 1,
  },
];
