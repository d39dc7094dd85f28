import { decodeTextBoxes, estimateSimilarity, mapPoints, type WarpImageOptions, warpImage } from 'tensorlane';
import {
  createSortedQuads,
  findTextRectangles,
  fitSimilarity,
  mapAffinePoints,
  mapBoxes,
  warpLinear,
} from '../baselines/geometry-loops.js';
import { createTextBoxBaseline, createWarpBaseline } from '../baselines/geometry-opencv.js';
import { createLoopBaseline } from '../baselines/javascript.js';
import { type BenchmarkCase, defineCase, formatTensor, type Kind } from '../harness/case.js';
import { countElements, createRandomTensor } from '../harness/data.js';
import { createImage, createProbabilityMap, type PageLayout, wrapPixels } from './geometry-inputs.js';
import { PAGE_CASE } from './geometry-page.js';

const getKind = (shape: number[]): Kind => (countElements(shape) < 4096 ? 'small' : 'prePostProcessing');
const createMatrix = (...values: number[]) => ({ data: Float64Array.from(values), shape: [2, 3] });
const createQuad = (...values: number[]) => ({ data: Float64Array.from(values), shape: [4, 2] });

/** The inverse of a 3 × 3 matrix whose last element is 1, scaled likewise. */
function invertMatrix([a, b, c, d, e, f, g, h]: Float64Array): Float64Array {
  const adjugate = [
    e - f * h,
    c * h - b,
    b * f - c * e,
    f * g - d,
    a - c * g,
    c * d - a * f,
    d * h - e * g,
    b * g - a * h,
  ];
  return Float64Array.of(...adjugate.map((value) => value / (a * e - b * d)), 1);
}

function defineWarpCase(
  description: string,
  shape: [number, number, number],
  options: WarpImageOptions,
): BenchmarkCase {
  const { matrix, quad, width, height, filter = 'linear' } = options;
  const name = `warpImage ${filter}, ${['gray', '', 'RGB', 'RGBA'][shape[2] - 1]} ${shape[0]}×${shape[1]}, ${description}`;
  return defineCase(name, getKind(shape), () => {
    const image = createImage(...shape);
    const result = warpImage(image, options);
    const inverse = invertMatrix(result.matrix.data);
    return {
      inputs: [wrapPixels(image)],
      run: ([{ data }], out) =>
        warpImage(
          { data: data as Uint8Array, width: image.width, height: image.height },
          { matrix, quad, width, height, filter, border: 'replicate', out },
        ),
      bytesRead: result.data.length,
      baselines: [
        createWarpBaseline(image, result.matrix.data, { width: result.width, height: result.height, filter }),
        ...(filter === 'linear'
          ? [createLoopBaseline(warpLinear, [image, inverse, result.width, result.height], { tolerance: 0.02 })]
          : []),
      ],
    };
  });
}

function defineTextBoxCase(description: string, layout: PageLayout): BenchmarkCase {
  const { width, height, slope } = layout;
  return defineCase(
    `decodeTextBoxes ${formatTensor('float32', [height, width])}, ${description}`,
    'prePostProcessing',
    () => {
      const map = createProbabilityMap(layout);
      const runLoop = () => createSortedQuads(findTextRectangles(map.data, width, height), slope);
      return {
        inputs: [map],
        takesOut: false,
        run: ([probabilities]) => decodeTextBoxes(probabilities),
        getValues: ({ quads }) => quads.data,
        baselines: [
          createTextBoxBaseline(map.data, width, slope),
          { name: 'JavaScript', run: runLoop, getValues: runLoop, tolerance: 0.05 },
        ],
      };
    },
  );
}

function defineBoxCase(shape: number[]): BenchmarkCase {
  return defineCase(`mapPoints ${formatTensor('float32', shape)}, transform and clip`, getKind(shape), () => {
    const boxes = createRandomTensor('float32', shape, [130, 510]);
    const sizes = { imageWidth: 1920, imageHeight: 1080, tensorWidth: 640, tensorHeight: 640 };
    const transform = { scaleX: 1 / 3, scaleY: 1 / 3, offsetX: 0, offsetY: 140, ...sizes };
    return {
      inputs: [boxes],
      run: ([points], out) => mapPoints(points, { transform, clip: true, out }),
      baselines: [createLoopBaseline(mapBoxes, [boxes.data, transform], { tolerance: 1e-6 })],
    };
  });
}

function defineLandmarkCase(shape: number[]): BenchmarkCase {
  return defineCase(`mapPoints ${formatTensor('float32', shape)}, matrix`, getKind(shape), () => {
    const landmarks = createRandomTensor('float32', shape, [0, 192]);
    const matrix = createMatrix(0.6, 0.2, -300, -0.2, 0.6, -40);
    return {
      inputs: [landmarks],
      run: ([points], out) => mapPoints(points, { matrix, out }),
      baselines: [createLoopBaseline(mapAffinePoints, [landmarks.data, shape[1], matrix.data], { tolerance: 1e-6 })],
    };
  });
}

function defineSimilarityCase(shape: number[]): BenchmarkCase {
  return defineCase(`estimateSimilarity ${formatTensor('float32', shape)}`, getKind(shape), () => {
    const [source, target] = [1, 2].map((seed) => createRandomTensor('float32', shape, [0, 192], seed));
    return {
      inputs: [source, target],
      run: (inputs, out) => estimateSimilarity(inputs[0], inputs[1], { out }),
      baselines: [createLoopBaseline(fitSimilarity, [source.data, target.data], { tolerance: 1e-9 })],
    };
  });
}

export default [
  defineWarpCase('aligned face 112×112', [1280, 720, 4], {
    matrix: createMatrix(0.45, 0.12, -270, -0.12, 0.45, -30),
    width: 112,
    height: 112,
  }),
  defineWarpCase('tilted line 2045×61', [3000, 4000, 4], {
    quad: createQuad(400, 900, 2400, 1330, 2387.5, 1390, 387.5, 960),
    filter: 'cubic',
  }),
  defineWarpCase('rotated by 30°', [640, 480, 3], {
    matrix: createMatrix(0.866, 0.5, -77, -0.5, 0.866, 192),
    width: 640,
    height: 480,
  }),
  defineWarpCase('perspective to 620×877', [960, 1280, 1], {
    quad: createQuad(150, 120, 830, 90, 910, 1190, 60, 1150),
    width: 620,
    height: 877,
  }),
  defineWarpCase('downscaled to 224×224', [3840, 2160, 4], {
    matrix: createMatrix(0.12, 0.02, -140, -0.02, 0.12, 21),
    width: 224,
    height: 224,
  }),
  defineWarpCase('to 16×16', [32, 32, 3], { matrix: createMatrix(0.6, 0.1, -3, -0.1, 0.6, 0), width: 16, height: 16 }),

  defineTextBoxCase('15 lines', { width: 736, height: 960, lineCount: 15, boxesPerLine: 1, slope: 0 }),
  defineTextBoxCase('240 tilted boxes', { width: 960, height: 1280, lineCount: 30, boxesPerLine: 8, slope: 0.2 }),
  defineTextBoxCase('2 lines in noise', {
    width: 320,
    height: 192,
    lineCount: 2,
    boxesPerLine: 1,
    slope: 0,
    noise: 0.04,
  }),

  defineBoxCase([8400, 4]),
  defineBoxCase([20, 4]),
  defineLandmarkCase([20000, 2]),
  defineLandmarkCase([478, 3]),

  defineSimilarityCase([5, 2]),
  defineSimilarityCase([478, 2]),
  defineSimilarityCase([10000, 2]),

  PAGE_CASE,
] satisfies BenchmarkCase[];
