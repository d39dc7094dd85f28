// Everything around PaddleOCR's three models for one page. Fixed tensors stand in for the models' outputs.
import { createCtcDecoder, decodeTextBoxes, imageToTensor, type TensorFields, toArray, warpImage } from 'tensorlane';
import { decodeGreedily, normalizePixels, type Pixels } from '../baselines/geometry-loops.js';
import { createImageMat, deleteAll, OPENCV, TextBoxDecoder } from '../baselines/geometry-opencv.js';
import { loadOpenCv } from '../baselines/opencv.js';
import { type Baseline, type Data, defineCase } from '../harness/case.js';
import { createRandom } from '../harness/data.js';
import { createImage, createProbabilityMap, wrapPixels } from './geometry-inputs.js';

/** An A4 page at 150 dpi, and its size for the detector. */
const PAGE = { width: 1240, height: 1754 };
const MAP = { width: 672, height: 960, lineCount: 15, boxesPerLine: 1, slope: 0.05 };
const LINE_HEIGHT = 48;
const CLASSIFIER_WIDTH = 192;
const MIN_RECOGNIZER_WIDTH = 320;
const CLASS_COUNT = 6625;
const FRAME_COUNT = 96;
const DETECTOR_NORMALIZATION = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };
const LINE_NORMALIZATION = { mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5] };

/** The detector's input, whose size is fixed so that it can be an `out`, with the other steps' results. */
interface PageResult extends TensorFields<'float32'> {
  lineInputs: Float32Array[];
  texts: string[];
}

const getLineWidth = (width: number, height: number): number => Math.ceil((LINE_HEIGHT * width) / height);

/** The mean magnitude of each model input, and the characters of the texts. */
function summarize({ data, lineInputs, texts }: PageResult): (number | string)[] {
  const means = [data, ...lineInputs].map((x) => x.reduce((sum, value) => sum + Math.abs(value), 0) / x.length);
  return [...means, ...texts];
}

function createRecognizerOutput(): Data {
  const random = createRandom();
  const data = new Float32Array(FRAME_COUNT * CLASS_COUNT).map(() => 1e-6 * random());
  for (let frame = 0; frame < FRAME_COUNT; frame++) {
    data[frame * CLASS_COUNT + (frame % 2) * Math.floor(random() * CLASS_COUNT)] = 0.99;
  }
  return { dtype: 'float32', shape: [1, FRAME_COUNT, CLASS_COUNT], data };
}

async function createOpenCvBaseline(
  page: Pixels,
  map: Float32Array,
  probabilities: Float32Array,
  vocabulary: string[],
): Promise<Baseline> {
  const cv = await loadOpenCv();
  const [detectorTable, lineTable] = [DETECTOR_NORMALIZATION, LINE_NORMALIZATION].map(({ mean, std }) =>
    Float32Array.from({ length: 768 }, (_, i) => ((i & 255) / 255 - mean[i >> 8]) / std[i >> 8]),
  );
  const source = createImageMat(cv, page);
  const decoder = new TextBoxDecoder(cv, MAP.width, MAP.height);
  const [resized, line] = [new cv.Mat(), new cv.Mat()];
  const [corners, targetCorners] = [0, 1].map(() => new cv.Mat(4, 1, cv.CV_32FC2));
  const prepareLine = (width: number, minWidth: number): Float32Array => {
    cv.resize(line, resized, new cv.Size(width, LINE_HEIGHT));
    return normalizePixels(resized.data, width, Math.max(width, minWidth), lineTable);
  };
  const processPage = (out?: Float32Array): PageResult => {
    cv.resize(source, resized, new cv.Size(MAP.width, MAP.height));
    const data = normalizePixels(resized.data, MAP.width, MAP.width, detectorTable, out) as PageResult['data'];
    const lineInputs = [];
    const texts = [];
    const quads = decoder
      .decode(MAP.slope)
      .map((value, i) => value * (i % 2 === 0 ? PAGE.width / MAP.width : PAGE.height / MAP.height));
    for (let i = 0; i < quads.length; i += 8) {
      const width = Math.floor(Math.hypot(quads[i + 2] - quads[i], quads[i + 3] - quads[i + 1]));
      const height = Math.floor(Math.hypot(quads[i + 6] - quads[i], quads[i + 7] - quads[i + 1]));
      corners.data32F.set(quads.subarray(i, i + 8));
      targetCorners.data32F.set([0, 0, width, 0, width, height, 0, height]);
      const matrix = cv.getPerspectiveTransform(corners, targetCorners);
      cv.warpPerspective(source, line, matrix, new cv.Size(width, height), cv.INTER_CUBIC, cv.BORDER_REPLICATE);
      matrix.delete();
      const lineWidth = getLineWidth(width, height);
      lineInputs.push(prepareLine(Math.min(lineWidth, CLASSIFIER_WIDTH), CLASSIFIER_WIDTH));
      lineInputs.push(prepareLine(lineWidth, MIN_RECOGNIZER_WIDTH));
      texts.push(decodeGreedily(probabilities, vocabulary));
    }
    return { dtype: 'float32', shape: [1, 3, MAP.height, MAP.width], data, lineInputs, texts };
  };
  const run = (out?: Float32Array): PageResult => {
    source.data.set(page.data);
    decoder.map.data32F.set(map);
    return processPage(out);
  };
  const out = run().data;
  return {
    name: OPENCV,
    run: () => run(),
    runWithOut: () => run(out),
    runZeroCopy: () => processPage(out),
    getValues: () => summarize(run()),
    dispose: () => deleteAll(source, decoder, resized, line, corners, targetCorners),
    tolerance: 0.01,
  };
}

export const PAGE_CASE = defineCase(
  'pageOcr, all steps outside the models for 15 lines of RGBA 1240×1754',
  'prePostProcessing',
  () => {
    const page = createImage(PAGE.width, PAGE.height, 4);
    const map = createProbabilityMap(MAP);
    const probabilities = createRecognizerOutput();
    const vocabulary = Array.from({ length: CLASS_COUNT }, (_, i) => (i === 0 ? '' : String.fromCodePoint(0x4e00 + i)));
    const decoder = createCtcDecoder({ vocabulary, blankIndex: 0, input: 'probs' });
    const commonOptions = { filter: 'opencv-linear', channels: 'bgr', background: 'none' } as const;
    const detectorOptions = { ...commonOptions, ...DETECTOR_NORMALIZATION, maxEdge: 960, multipleOf: 32 };
    const lineOptions = { ...commonOptions, ...LINE_NORMALIZATION, height: LINE_HEIGHT };
    const prepareLine = (line: Pixels, width: number, minWidth: number): Float32Array =>
      imageToTensor(line, { ...lineOptions, width, padTo: { width: Math.max(width, minWidth), height: LINE_HEIGHT } })
        .data;
    return {
      inputs: [wrapPixels(page), map, probabilities],
      run([pixels, detectorOutput, recognizerOutput], out): PageResult {
        const image = { ...page, data: pixels.data as Uint8Array };
        const x = imageToTensor(image, { ...detectorOptions, out });
        const lineInputs = [];
        const texts = [];
        for (const quad of toArray(decodeTextBoxes(detectorOutput, { transform: x.transform }).quads) as number[][][]) {
          const line = warpImage(image, { quad, filter: 'cubic', border: 'replicate' });
          const lineWidth = getLineWidth(line.width, line.height);
          lineInputs.push(prepareLine(line, Math.min(lineWidth, CLASSIFIER_WIDTH), CLASSIFIER_WIDTH));
          lineInputs.push(prepareLine(line, lineWidth, MIN_RECOGNIZER_WIDTH));
          texts.push(decoder.decode(recognizerOutput).text);
        }
        return { dtype: x.dtype, shape: x.shape, data: x.data, lineInputs, texts };
      },
      getValues: summarize,
      baselines: [createOpenCvBaseline(page, map.data, probabilities.data as Float32Array, vocabulary)],
    };
  },
  { ratio: 5, baseline: OPENCV },
);
