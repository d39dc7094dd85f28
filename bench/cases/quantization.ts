import {
  cast,
  dequantize,
  dequantizeLinear,
  dynamicQuantizeLinear,
  type LinearDType,
  type QuantizedDType,
  quantize,
  quantizeLinear,
  type Tensor,
  type TypedArray,
} from 'tensorlane';
import { createLoopBaseline } from '../baselines/javascript.js';
import { createOrtBaseline } from '../baselines/ort.js';
import {
  dequantizeLoop,
  dynamicQuantizeLoop,
  type Geometry,
  quantizeClampedLoop,
  quantizeLoop,
} from '../baselines/quantization-loops.js';
import { createTfjsBaseline, tf } from '../baselines/tfjs.js';
import { type BenchmarkCase, type Data, defineCase, formatTensor, type Kind } from '../harness/case.js';
import { countElements, createRandomTensor } from '../harness/data.js';

/** Per tensor without `axis`, per axis without `blockSize`, and otherwise blocked. */
type Granularity = { axis?: number; blockSize?: number };

const BITS = { uint4: 4, int4: 4, uint8: 8, int8: 8, uint16: 16, int16: 16, int32: 20 };
// ORT Web and the loops round ties differently, and TF.js and the loops multiply by a reciprocal or in float64.
const NEAR_TIES = { outliers: 0.01 };

const getKind = (shape: number[]): Kind => (countElements(shape) < 4096 ? 'small' : 'core');

function formatGranularity({ axis, blockSize }: Granularity): string {
  if (axis === undefined) return '';
  return blockSize ? `, blocks of ${blockSize} on axis ${axis}` : `, axis ${axis}`;
}

function createParameters(
  dtype: keyof typeof BITS,
  shape: number[],
  { axis, blockSize }: Granularity,
): { scale: Tensor<'float32'>; zeroPoint: Data; geometry: Geometry } {
  const axisSize = axis === undefined ? 1 : shape[axis];
  const parameterShape =
    axis === undefined ? [] : blockSize ? shape.with(axis, Math.ceil(axisSize / blockSize)) : [axisSize];
  const scaleValue = 8 / 2 ** BITS[dtype];
  const midpoint = dtype.startsWith('u') ? 2 ** (BITS[dtype] - 1) : 0;
  return {
    scale: createRandomTensor('float32', parameterShape, [scaleValue, 1.2 * scaleValue], 2),
    zeroPoint: createRandomTensor(dtype, parameterShape, dtype === 'int32' ? [0, 0] : [midpoint, midpoint + 2], 3),
    geometry: { axisSize, innerSize: countElements(shape.slice((axis ?? -1) + 1)), blockSize: blockSize ?? 0 },
  };
}

const unpackValues = (x: Data): TypedArray =>
  x.dtype.endsWith('int4') ? cast(dequantizeLinear(x, { scale: 1 }), { dtype: 'int8' }).data : x.data;

function createQuantizeCase(
  op: 'quantize' | 'quantizeLinear',
  dtype: keyof typeof BITS,
  shape: number[],
  granularity: Granularity = {},
): BenchmarkCase {
  return defineCase(
    `${op} ${formatTensor('float32', shape)} to ${dtype}${formatGranularity(granularity)}`,
    getKind(shape),
    () => {
      const x = createRandomTensor('float32', shape);
      const { scale, zeroPoint, geometry } = createParameters(dtype, shape, granularity);
      const { axis, blockSize } = granularity;
      const [scaleValue, zeroPointValue] = [scale.data[0], Number(zeroPoint.data[0])];
      const min = dtype.startsWith('u') ? 0 : -(2 ** (BITS[dtype] - 1));
      const max = min + 2 ** BITS[dtype] - 1;
      const baselines = [
        dtype === 'uint8' && axis === undefined
          ? createLoopBaseline(quantizeClampedLoop, [x.data, scaleValue, zeroPointValue], NEAR_TIES)
          : createLoopBaseline(
              quantizeLoop,
              [x.data, scale.data, unpackValues(zeroPoint), geometry, min, max, BITS[dtype] === 4],
              {
                ...NEAR_TIES,
                tolerance: dtype === 'int32' ? 1e-4 : 0,
              },
            ),
      ];
      const node = {
        op: 'QuantizeLinear',
        inputs: [x],
        constants: [scale, zeroPoint],
        attributes: { axis, block_size: blockSize },
      };
      const quantizeWithTfjs = (input: tf.Tensor): tf.Tensor =>
        tf.clipByValue(tf.add(tf.round(tf.div(input, scaleValue)), zeroPointValue), min, max);
      return {
        inputs: axis === undefined ? [x] : [x, scale, zeroPoint],
        run: ([input, scales = scaleValue, zeroPoints = zeroPointValue]: (Data | number)[], out) =>
          op === 'quantize'
            ? quantize(input, { scale: scaleValue, zeroPoint: zeroPointValue, dtype: dtype as QuantizedDType, out })
            : quantizeLinear(input, {
                scale: scales,
                zeroPoint: zeroPoints,
                dtype: dtype as LinearDType,
                axis,
                blockSize,
                out,
              }),
        baselines: [
          ...baselines,
          // ONNX has no int32 here, and ORT Web cannot return 4-bit tensors.
          ...(dtype === 'int32' || BITS[dtype] === 4 ? [] : [createOrtBaseline(node, NEAR_TIES)]),
          ...(op === 'quantize' ? [createTfjsBaseline([x], quantizeWithTfjs, NEAR_TIES)] : []),
        ],
      };
    },
  );
}

function createDequantizeCase(
  op: 'dequantize' | 'dequantizeLinear',
  dtype: keyof typeof BITS,
  shape: number[],
  granularity: Granularity = {},
): BenchmarkCase {
  return defineCase(`${op} ${formatTensor(dtype, shape)}${formatGranularity(granularity)}`, getKind(shape), () => {
    const q = createRandomTensor(dtype, shape, [0, 2 ** BITS[dtype]]);
    const { scale, zeroPoint, geometry } = createParameters(dtype, shape, granularity);
    const { axis, blockSize } = granularity;
    const [scaleValue, zeroPointValue] = [scale.data[0], Number(zeroPoint.data[0])];
    return {
      inputs: axis === undefined ? [q] : [q, scale, zeroPoint],
      run: ([input, scales = scaleValue, zeroPoints = zeroPointValue]: (Data | number)[], out) =>
        op === 'dequantize'
          ? dequantize(input, { scale: scaleValue, zeroPoint: zeroPointValue, out })
          : dequantizeLinear(input, { scale: scales, zeroPoint: zeroPoints, axis, blockSize, out }),
      baselines: [
        createOrtBaseline({
          op: 'DequantizeLinear',
          inputs: [q],
          constants: [scale, zeroPoint],
          attributes: { axis, block_size: blockSize },
        }),
        createLoopBaseline(dequantizeLoop, [q.data, scale.data, unpackValues(zeroPoint), geometry, dtype === 'uint4']),
      ],
    };
  });
}

function createFloat16Cases(shape: number[]): BenchmarkCase[] {
  const quantizeCase = defineCase(`quantizeLinear ${formatTensor('float16', shape)} to int8`, 'core', () => {
    const x = createRandomTensor('float16', shape);
    const { scale, zeroPoint } = createParameters('int8', shape, {});
    const float16Scale = cast(scale, { dtype: 'float16' });
    return {
      inputs: [x],
      run: ([input], out) => quantizeLinear(input, { scale: float16Scale, zeroPoint, out }),
      baselines: [
        createOrtBaseline({ op: 'QuantizeLinear', inputs: [x], constants: [float16Scale, zeroPoint] }, NEAR_TIES),
      ],
    };
  });
  const dequantizeCase = defineCase(`dequantizeLinear ${formatTensor('int8', shape)} to float16`, 'core', () => {
    const q = createRandomTensor('int8', shape);
    const { scale, zeroPoint } = createParameters('int8', shape, {});
    const float16Scale = cast(scale, { dtype: 'float16' });
    return {
      inputs: [q],
      run: ([input], out) => dequantizeLinear(input, { scale: float16Scale, zeroPoint, out }),
      baselines: [
        createOrtBaseline(
          { op: 'DequantizeLinear', inputs: [q], constants: [float16Scale, zeroPoint] },
          { tolerance: 1e-3 },
        ),
      ],
    };
  });
  return [quantizeCase, dequantizeCase];
}

function createDynamicCase(shape: number[]): BenchmarkCase {
  return defineCase(`dynamicQuantizeLinear ${formatTensor('float32', shape)}`, getKind(shape), () => {
    const x = createRandomTensor('float32', shape, [-1, 3]);
    return {
      inputs: [x],
      takesOut: false,
      run: ([input]) => dynamicQuantizeLinear(input),
      getValues: ({ values }) => values.data,
      baselines: [
        createOrtBaseline({ op: 'DynamicQuantizeLinear', inputs: [x], outputs: 3 }),
        createLoopBaseline(dynamicQuantizeLoop, [x.data], NEAR_TIES),
      ],
    };
  });
}

const YOLO = [1, 3, 640, 640];
const IMAGENET = [1, 3, 224, 224];

export default [
  createQuantizeCase('quantize', 'uint8', [64]),
  createQuantizeCase('quantize', 'uint8', [9001]),
  createQuantizeCase('quantize', 'int8', IMAGENET),
  createQuantizeCase('quantize', 'uint8', YOLO),
  createQuantizeCase('quantize', 'int16', [160_000]),
  createQuantizeCase('quantize', 'int32', [50_000]),
  createQuantizeCase('quantize', 'int8', [4096, 4096]),
  createDequantizeCase('dequantize', 'uint8', [64]),
  createDequantizeCase('dequantize', 'uint8', [1000]),
  createDequantizeCase('dequantize', 'uint8', [9001]),
  createDequantizeCase('dequantize', 'int8', [1, 84, 2100]),
  createDequantizeCase('dequantize', 'uint8', YOLO),
  createDequantizeCase('dequantize', 'int16', [160_000]),
  createDequantizeCase('dequantize', 'int8', [4096, 4096]),
  createQuantizeCase('quantizeLinear', 'uint8', [768]),
  createQuantizeCase('quantizeLinear', 'uint16', IMAGENET),
  createQuantizeCase('quantizeLinear', 'int8', [256, 128, 3, 3], { axis: 0 }),
  createQuantizeCase('quantizeLinear', 'int8', [512, 1, 3, 3], { axis: 0 }),
  createQuantizeCase('quantizeLinear', 'uint8', [1, 224, 224, 3], { axis: 3 }),
  createQuantizeCase('quantizeLinear', 'int8', [768, 768], { axis: 1 }),
  createQuantizeCase('quantizeLinear', 'uint4', [768, 768], { axis: 1, blockSize: 32 }),
  createQuantizeCase('quantizeLinear', 'int8', [768, 768], { axis: 0, blockSize: 64 }),
  createDequantizeCase('dequantizeLinear', 'int32', [1000]),
  createDequantizeCase('dequantizeLinear', 'int8', [256, 128, 3, 3], { axis: 0 }),
  createDequantizeCase('dequantizeLinear', 'uint8', [1, 224, 224, 3], { axis: 3 }),
  createDequantizeCase('dequantizeLinear', 'int8', [768, 768], { axis: 1 }),
  createDequantizeCase('dequantizeLinear', 'uint4', [768, 768], { axis: 1, blockSize: 32 }),
  ...createFloat16Cases(IMAGENET),
  createDynamicCase([768]),
  createDynamicCase([1, 128, 768]),
  createDynamicCase(YOLO),
];
