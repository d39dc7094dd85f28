import { averagePool, findPeaks, maxPool, maxPoolWithIndices, type NumericDType } from 'tensorlane';
import { createLoopBaseline } from '../baselines/javascript.js';
import { createPoolingBaselines, type Pooling } from '../baselines/pooling-libraries.js';
import { findPeaksLoop } from '../baselines/pooling-loops.js';
import { type BenchmarkCase, defineCase, formatTensor } from '../harness/case.js';
import { countElements, createRandomTensor } from '../harness/data.js';

/** Each size applies to every spatial axis. */
interface CaseOptions {
  kernelSize: number;
  stride?: number;
  pad?: number;
  dilation?: number;
  layout?: Pooling['layout'];
  dtype?: NumericDType;
}

const OPS = { max: 'maxPool', indices: 'maxPoolWithIndices', average: 'averagePool' } as const;

function createPoolCase(mode: keyof typeof OPS, shape: number[], options: CaseOptions, label = ''): BenchmarkCase {
  const { kernelSize, stride = 1, pad = 0, dilation = 1, layout = 'NCHW', dtype = 'float32' } = options;
  const repeatPerAxis = (value: number): number[] => shape.slice(2).map(() => value);
  const [kernelShape, strides, dilations] = [kernelSize, stride, dilation].map(repeatPerAxis);
  const pads = [pad, pad].flatMap(repeatPerAxis);
  const pooling = { kernelShape, strides, pads, dilations, layout };
  const name = `${OPS[mode]} ${kernelShape.join('×')}/${stride} ${formatTensor(dtype, shape)} ${layout}`;
  return defineCase<unknown>(
    label ? `${name} (${label})` : name,
    countElements(shape) < 4096 ? 'small' : 'core',
    () => {
      const x = createRandomTensor(dtype, shape);
      const pool = mode === 'average' ? averagePool : maxPool;
      const common = { inputs: [x], baselines: createPoolingBaselines(x, pooling, mode, pool(x, pooling)) };
      if (mode !== 'indices') {
        return {
          ...common,
          run: ([input], out) => pool(input, { kernelShape, strides, pads, dilations, layout, out }),
        };
      }
      return {
        ...common,
        run: ([input]) => maxPoolWithIndices(input, pooling),
        takesOut: false,
        getValues: (result) => (result as ReturnType<typeof maxPoolWithIndices>).indices.data,
      };
    },
  );
}

function createPeaksCase(
  shape: number[],
  kernelSize: number,
  threshold: number,
  maxPeaks: number,
  label: string,
): BenchmarkCase {
  return defineCase(
    `findPeaks ${kernelSize}×${kernelSize} ${formatTensor('float32', shape)} (${label})`,
    'core',
    () => {
      const x = createRandomTensor('float32', shape, [0, 1]);
      return {
        inputs: [x],
        run: ([input]) => findPeaks(input, { kernelSize, threshold, maxPeaks }),
        takesOut: false,
        getValues: ({ scores }: ReturnType<typeof findPeaks>) => scores.data,
        baselines: [createLoopBaseline(findPeaksLoop, [x.data, shape, kernelSize >> 1, threshold, maxPeaks])],
      };
    },
  );
}

const layout = 'NHWC';
const POOL_2X2 = { kernelSize: 2, stride: 2 };
const RESNET = { kernelSize: 3, stride: 2, pad: 1 };
const padSame = (kernelSize: number): CaseOptions => ({ kernelSize, pad: kernelSize >> 1 });

export default [
  createPoolCase('max', [1, 1, 8, 8], POOL_2X2),
  createPoolCase('max', [1, 6, 28, 28], POOL_2X2, 'LeNet'),
  createPoolCase('max', [1, 64, 112, 112], POOL_2X2, 'VGG'),
  createPoolCase('max', [1, 112, 112, 64], { ...POOL_2X2, layout }, 'VGG'),
  createPoolCase('max', [1, 512, 14, 14], POOL_2X2, 'VGG'),
  createPoolCase('max', [1, 64, 112, 112], RESNET, 'ResNet'),
  createPoolCase('max', [1, 112, 112, 64], { ...RESNET, layout }, 'ResNet'),
  createPoolCase('max', [1, 96, 55, 55], { kernelSize: 3, stride: 2 }, 'AlexNet'),
  createPoolCase('max', [1, 80, 128, 128], padSame(3), 'CenterNet'),
  createPoolCase('max', [1, 28, 28, 192], { ...padSame(3), layout }, 'Inception'),
  createPoolCase('max', [1, 832, 7, 7], padSame(3), 'Inception'),
  createPoolCase('max', [1, 256, 20, 20], padSame(5), 'SPP'),
  createPoolCase('max', [1, 1, 480, 640], padSame(31)),
  createPoolCase('max', [1, 481, 641, 3], { ...POOL_2X2, layout }),
  createPoolCase('max', [1, 2048, 7, 7], { kernelSize: 7 }, 'global'),
  createPoolCase('max', [1, 64, 16_000], { kernelSize: 4, stride: 4 }, 'M5'),
  createPoolCase('max', [1, 32, 16, 56, 56], POOL_2X2, 'C3D'),
  createPoolCase('max', [1, 64, 65, 65], { kernelSize: 3, pad: 2, dilation: 2 }, 'dilated'),
  createPoolCase('max', [1, 720, 1280, 3], { ...padSame(3), layout, dtype: 'uint8' }),
  createPoolCase('max', [1, 64, 112, 112], { ...RESNET, dtype: 'float16' }, 'ResNet'),
  createPoolCase('max', [1, 64, 512, 512], POOL_2X2, '64 MB'),
  createPoolCase('max', [1, 112, 112, 64], { ...RESNET, layout, dtype: 'int8' }, 'ResNet'),
  createPoolCase('max', [1, 16, 57, 57], { ...RESNET, dtype: 'float64' }),
  createPoolCase('max', [1, 32, 96, 96], { kernelSize: 3, stride: 3 }),
  createPoolCase('max', [1, 224, 224, 3], { ...RESNET, layout }),
  createPoolCase('indices', [1, 64, 112, 112], POOL_2X2, 'SegNet'),
  createPoolCase('indices', [1, 64, 56, 56], RESNET),
  createPoolCase('indices', [1, 56, 56, 64], { ...RESNET, layout }),
  createPoolCase('average', [1, 128, 56, 56], POOL_2X2, 'DenseNet'),
  createPoolCase('average', [1, 192, 35, 35], padSame(3), 'Inception'),
  createPoolCase('average', [1, 35, 35, 192], { ...padSame(3), layout }, 'Inception'),
  createPoolCase('average', [1, 2048, 7, 7], { kernelSize: 7 }, 'global'),
  createPoolCase('average', [1, 7, 7, 1280], { kernelSize: 7, layout }, 'global'),
  createPoolCase('average', [1, 1, 480, 640], padSame(31)),
  createPeaksCase([80, 128, 128], 3, -Infinity, 100, 'CenterNet'),
  createPeaksCase([17, 64, 48], 5, 0.99, 1000, 'pose'),
  createPeaksCase([1, 240, 320], 9, 0.015, 1024, 'keypoints'),
];
