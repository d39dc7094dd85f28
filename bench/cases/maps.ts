import { argMax, decodeMasks, resize, resizeArgMax, type Tensor, tensor } from 'tensorlane';
import { createLoopBaseline } from '../baselines/javascript.js';
import {
  convertToChannelsLast,
  createOpenCvResizeBaseline,
  createOrtResizeBaseline,
  createTfjsResizeBaseline,
  type Mode,
} from '../baselines/maps-libraries.js';
import { decodeMasksLoop, resizeArgMaxLoop, resizeBilinearLoop, resizeNearestLoop } from '../baselines/maps-loops.js';
import { createTfjsBaseline, tf } from '../baselines/tfjs.js';
import { type BenchmarkCase, defineCase, formatTensor, type Workload } from '../harness/case.js';
import { createRandom, createRandomTensor } from '../harness/data.js';

/** Rounding may decide a near tie differently: between two classes, two nearest inputs, or the signs of a sum. */
const NEAR_TIES = { outliers: 1e-3 };

/** Like a model's output: each plane is a smooth wave, with some noise. */
function createSmoothPlanes([planeCount, height, width]: number[]): Tensor<'float32'> {
  const x = createRandomTensor('float32', [planeCount, height, width], [-0.25, 0.25]);
  const random = createRandom(2);
  for (let plane = 0, index = 0; plane < planeCount; plane++) {
    const [frequencyY, frequencyX] = [(12 * random()) / height, (12 * random()) / width];
    const [phase, amplitude] = [7 * random(), 8 * random()];
    for (let i = 0; i < height; i++) {
      const rowAmplitude = amplitude * Math.sin(frequencyY * i + phase);
      for (let j = 0; j < width; j++) x.data[index++] += rowAmplitude * Math.cos(frequencyX * j - phase);
    }
  }
  return x;
}

function createResizeCase(shape: number[], width: number, height: number, mode: Mode): BenchmarkCase {
  return defineCase(
    `resize ${formatTensor('float32', shape)} to ${height}×${width}, ${mode}`,
    'prePostProcessing',
    () => {
      const x = createSmoothPlanes(shape);
      const check = mode === 'nearest' ? { outliers: 0.02 } : { tolerance: 1e-3 };
      const loop = mode === 'nearest' ? resizeNearestLoop : resizeBilinearLoop;
      const baselines: Workload['baselines'] = [createOpenCvResizeBaseline(x, width, height, mode, check)];
      // TensorFlow.js has no bicubic mode, and ONNX Runtime's is too slow to time repeatedly.
      if (mode !== 'bicubic') {
        baselines.push(
          createOrtResizeBaseline(x, [shape[0], height, width], mode, check),
          createTfjsResizeBaseline(x, width, height, mode, check),
          createLoopBaseline(loop, [x.data, shape, width, height], check),
        );
      }
      return {
        inputs: [x],
        run: ([input], out) => resize(input, { width, height, mode, out }),
        baselines,
      };
    },
  );
}

function createArgMaxCase(shape: number[], width: number, height: number, data: 'smooth' | 'noise'): BenchmarkCase {
  const name = `resizeArgMax ${formatTensor('float32', shape)} to ${height}×${width}, ${data}`;
  return defineCase(name, 'prePostProcessing', () => {
    const x = data === 'smooth' ? createSmoothPlanes(shape) : createRandomTensor('float32', shape);
    return {
      inputs: [x],
      run: ([input], out) => resizeArgMax(input, { width, height, out }),
      baselines: [
        // ONNX Runtime is timed on the resize alone.
        createOrtResizeBaseline(
          x,
          [shape[0], height, width],
          'bilinear',
          NEAR_TIES,
          (y) => argMax(y, { axis: 0 }).data,
        ),
        createTfjsBaseline(
          [convertToChannelsLast(x)],
          (logits) => tf.argMax(tf.image.resizeBilinear(logits as tf.Tensor3D, [height, width], false, true), 2),
          NEAR_TIES,
        ),
        createLoopBaseline(resizeArgMaxLoop, [x.data, shape, width, height], NEAR_TIES),
      ],
    };
  });
}

/** The libraries would compute every mask over the whole image, so the only baseline is a loop that does not. */
function createMasksCase(boxCount: number, imageWidth: number, imageHeight: number): BenchmarkCase {
  const shape = [1, 32, 160, 160];
  const name = `decodeMasks ${formatTensor('float32', shape)} to ${boxCount}×${imageHeight}×${imageWidth}`;
  return defineCase(name, 'prePostProcessing', () => {
    const prototypes = { ...createSmoothPlanes(shape.slice(1)), shape };
    const coefficients = createRandomTensor('float32', [boxCount, 32], [-1, 1]);
    const random = createRandom(3);
    const corners = Array.from({ length: boxCount }, () => {
      const [x, y, width, height] = [0.6 * random(), 0.5 * random(), 0.05 + 0.35 * random(), 0.1 + 0.4 * random()];
      return [x * imageWidth, y * imageHeight, (x + width) * imageWidth, (y + height) * imageHeight];
    });
    const boxes = tensor(corners, { dtype: 'float32' });
    const scale = 640 / imageWidth;
    const transform = {
      scaleX: scale,
      scaleY: scale,
      offsetX: 0,
      offsetY: (640 - imageHeight * scale) / 2,
      imageWidth,
      imageHeight,
      tensorWidth: 640,
      tensorHeight: 640,
    };
    return {
      inputs: [prototypes, coefficients, boxes],
      run: (inputs, out) => decodeMasks(inputs[0], inputs[1], { boxes: inputs[2], transform, out }),
      baselines: [
        createLoopBaseline(
          decodeMasksLoop,
          [prototypes.data, shape, coefficients.data, boxes.data, transform],
          NEAR_TIES,
        ),
      ],
    };
  });
}

export default [
  createResizeCase([1, 256, 256], 1280, 720, 'bilinear'),
  createResizeCase([3, 480, 640], 224, 224, 'bilinear'),
  createResizeCase([256, 20, 20], 40, 40, 'bilinear'),
  createResizeCase([1, 384, 384], 640, 480, 'bicubic'),
  createResizeCase([1, 1024, 1024], 500, 375, 'bicubic'),
  createResizeCase([1, 320, 320], 640, 480, 'nearest'),
  createArgMaxCase([2, 256, 256], 1280, 720, 'smooth'),
  createArgMaxCase([21, 65, 65], 513, 513, 'smooth'),
  createArgMaxCase([21, 65, 65], 513, 513, 'noise'),
  createArgMaxCase([19, 128, 256], 1024, 512, 'smooth'),
  createArgMaxCase([150, 64, 64], 128, 128, 'noise'),
  createArgMaxCase([21, 520, 520], 320, 240, 'smooth'),
  createMasksCase(1, 640, 480),
  createMasksCase(20, 640, 480),
  createMasksCase(8, 1920, 1080),
];
