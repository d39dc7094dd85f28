// The vision, speech and text ops, on about `count` elements.
import * as tensorlane from 'tensorlane';
import type { Data } from '../harness/case.js';
import { createRandomTensor } from '../harness/data.js';
import { crossCalls, crossVariants, type Variant } from './variant.js';

const FLOAT32 = ['float32'] as const;

/** The one variant of an op whose other arguments depend on its input. */
function defineVariant(
  op: string,
  dtype: tensorlane.StoredDType,
  shape: number[],
  bind: (x: Data) => () => unknown,
): Variant[] {
  return crossVariants(op, [dtype], [shape], [{}], bind);
}

function createTransform(side: number, scale = 1): tensorlane.ImageTransform {
  const sizes = { imageWidth: side, imageHeight: side, tensorWidth: side * scale, tensorHeight: side * scale };
  return { scaleX: scale, scaleY: scale, offsetX: 0, offsetY: 0, ...sizes };
}

const toImage = ({ data, shape }: Data): tensorlane.PixelBuffer => ({
  data: data as Uint8Array,
  width: shape[1],
  height: shape[0],
});

const vision = [
  ...crossCalls('slice', FLOAT32, [[0, 0]], [{ starts: [1, 1], ends: [-1, -1], steps: [1, 2] }]),
  ...defineVariant('concat', 'float32', [0, 0], (x) => () => tensorlane.concat([x, x], { axis: 1 })),
  ...crossCalls('sigmoid', FLOAT32, [[0]], [{}]),
  ...crossCalls('tensorToImage', FLOAT32, [[3, 0, 0]], [{ range: 'minmax' }]),
  ...crossCalls('decodeTextBoxes', FLOAT32, [[0, 0]], [{ threshold: 0.3 }]),
  ...crossCalls('mapPoints', FLOAT32, [[0, 2]], [{ transform: createTransform(64, 2) }]),
  ...defineVariant('estimateSimilarity', 'float32', [0, 2], (x) => () => tensorlane.estimateSimilarity(x, x)),
  ...defineVariant('resize', 'float32', [0, 0], (x) => {
    const side = 2 * x.shape[0] + 1;
    return () => tensorlane.resize(x, { width: side, height: side });
  }),
  ...defineVariant('warpImage', 'uint8', [0, 0, 4], (x) => {
    const matrix = tensorlane.tensor([0.9, 0.2, 1, -0.2, 0.9, 3], { shape: [2, 3] });
    return () => tensorlane.warpImage(toImage(x), { matrix, width: x.shape[1], height: x.shape[0] });
  }),
  ...defineVariant('createImageProcessor', 'uint8', [0, 0, 3], (x) => {
    const size = { width: x.shape[0] >> 1, height: x.shape[0] >> 1 };
    const processor = tensorlane.createImageProcessor({ image_processor_type: 'ViTImageProcessor', size });
    return () => processor.process(toImage(x));
  }),
  ...defineVariant('decodeMasks', 'float32', [1, 32, 0, 0], (x) => {
    const side = 4 * x.shape[2];
    const options = { boxes: [[0, 0, side, side]], transform: createTransform(side) };
    const coefficients = createRandomTensor('float32', [1, 32]);
    return () => tensorlane.decodeMasks(x, coefficients, options);
  }),
  ...defineVariant('decodeDetr', 'float32', [1, 0, 80], (x) => {
    const boxes = createRandomTensor('float32', [1, x.shape[1], 4], [0, 1]);
    return () => tensorlane.decodeDetr(x, boxes, { activation: 'sigmoid', transform: createTransform(640) });
  }),
  ...defineVariant('decodeMediaPipe', 'float32', [0, 0, 32], ({ data, shape: [gridSize] }) => {
    const anchorCount = 2 * gridSize ** 2;
    const logits = createRandomTensor('float32', [1, anchorCount, 1], [-9, 1]);
    const options = { strides: [8], transform: createTransform(8 * gridSize) };
    return () => tensorlane.decodeMediaPipe({ data, shape: [1, anchorCount, 16] }, logits, options);
  }),
];

const RATES = { inputRate: 44100, outputRate: 16000 };

function pushChunks(stream: { push(chunk: Float32Array): unknown; flush(): unknown }, { data }: Data): () => unknown {
  return () => {
    for (let i = 0; i < data.length; i += 128) stream.push(data.subarray(i, i + 128) as Float32Array);
    return stream.flush();
  };
}

const speechAndText = [
  ...crossCalls('pcmToMono', ['int16'], [[2, 0]], [{}]),
  ...crossCalls('resample', FLOAT32, [[0]], [RATES, { inputRate: 44101, outputRate: 16000 }]),
  ...crossCalls('stft', FLOAT32, [[0]], [{ nFft: 512 }]),
  ...crossCalls('istft', FLOAT32, [[257, 0, 2]], [{ nFft: 512 }]),
  ...crossCalls('powerToDb', FLOAT32, [[80, 0]], [{ ref: 'max' }]),
  ...crossCalls('standardize', FLOAT32, [[0]], [{}]),
  ...crossCalls('sampleLogits', FLOAT32, [[0]], [{ topK: 50 }, { topP: 0.9 }]),
  ...crossCalls('meanPool', FLOAT32, [[2, 0, 384]], [{}]),
  ...crossCalls('normalize', FLOAT32, [[0, 384]], [{}]),
  ...crossCalls('packBits', FLOAT32, [[0, 384]], [{}]),
  ...defineVariant('searchVectors', 'float32', [0, 384], (x) => {
    const query = createRandomTensor('float32', [384]);
    return () => tensorlane.searchVectors(query, x, { k: 10 });
  }),
  ...defineVariant('createResampleStream', 'float32', [0], (x) =>
    pushChunks(tensorlane.createResampleStream(RATES), x),
  ),
  ...defineVariant('createFbankStream', 'float32', [0], (x) => pushChunks(tensorlane.createFbankStream({}), x)),
  ...defineVariant('createAudioProcessor', 'float32', [0], (x) => {
    const processor = tensorlane.createAudioProcessor({ feature_extractor_type: 'SeamlessM4TFeatureExtractor' });
    return () => processor.process(x, { sampleRate: 16000 });
  }),
  // An element is a byte of the file.
  ...defineVariant('parseArpa', 'uint8', [0], ({ data }) => {
    const words = ['<s>', '</s>', ...Array.from({ length: data.length >> 4 }, (_, id) => `word${id}`)];
    const text = `\\data\\\nngram 1=${words.length}\n\\1-grams:\n${words.map((word) => `-4.25\t${word}\n`).join('')}\\end\\\n`;
    return () => tensorlane.parseArpa(text).scoreWords([]);
  }),
];

export const TASK_VARIANTS: Variant[] = [...vision, ...speechAndText];
