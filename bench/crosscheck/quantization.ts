import {
  dequantizeLinear,
  dynamicQuantizeLinear,
  type LinearDType,
  quantizeLinear,
  type StoredDType,
  type TypedArray,
  tensor,
  toArray,
} from 'tensorlane';
import type { OnnxNode } from '../../tools/onnx-model.ts';
import { createOrtBaseline } from '../baselines/ort.js';
import type { Data } from '../harness/case.js';
import { countElements } from '../harness/data.js';
import { createGenerator } from './random.js';

const RANGES = {
  uint8: [0, 255],
  int8: [-128, 127],
  uint16: [0, 65535],
  int16: [-32768, 32767],
  uint4: [0, 15],
  int4: [-8, 7],
  int32: [-(2 ** 31), 2 ** 31 - 1],
};
// ORT Web cannot return 4-bit tensors, and ONNX cannot quantize to int32.
const OUTPUT_DTYPES: LinearDType[] = ['uint8', 'int8', 'uint16', 'int16'];

const getValues = (x: Data): number[] => toArray({ ...x, shape: [countElements(x.shape)] }) as number[];

async function runOrt(node: OnnxNode, dtype: StoredDType): Promise<number[]> {
  const baseline = await createOrtBaseline(node);
  const data = (await baseline.getValues()) as TypedArray;
  await baseline.dispose?.();
  return getValues({ dtype, shape: node.inputs[0].shape, data });
}

/** Compares random quantization cases with ORT Web. Returns counts by outcome, and throws on an unexplained difference. */
export async function crosscheckQuantization(caseCount: number, seed: number): Promise<Record<string, number>> {
  const { nextFloat, nextInt, pickOne } = createGenerator(seed);
  const createTensor = (dtype: StoredDType, shape: readonly number[], value: () => number): Data =>
    tensor(Array.from({ length: countElements(shape) }, value), { dtype, shape });
  const counts: Record<string, number> = {};

  for (let index = 0; index < caseCount; index++) {
    const op = pickOne(['QuantizeLinear', 'QuantizeLinear', 'DequantizeLinear', 'DynamicQuantizeLinear']);
    const dtype = pickOne(op === 'DequantizeLinear' ? (Object.keys(RANGES) as (keyof typeof RANGES)[]) : OUTPUT_DTYPES);
    const [min, max] = RANGES[dtype];
    const shape = Array.from({ length: nextInt(1, 4) }, () => nextInt(1, 5));
    shape[nextInt(0, shape.length - 1)] = nextInt(1, 400);
    const axis = nextInt(0, shape.length - 1);
    const blockSize = pickOne([0, 0, nextInt(1, shape[axis])]);
    const parameterShape = blockSize
      ? shape.with(axis, Math.ceil(shape[axis] / blockSize))
      : pickOne([[], [shape[axis]]]);
    const step = pickOne([0.5, 0.1, 10 ** (4 * nextFloat() - 3)]);
    const scale = createTensor('float32', parameterShape, () => step * pickOne([1, 1, 0.5 + nextFloat()]));
    const zeroPoint = createTensor(dtype, parameterShape, () => (dtype === 'int32' ? 0 : nextInt(min, max)));
    const options = { scale, zeroPoint, axis, blockSize };
    const hasNan = op === 'QuantizeLinear' && nextFloat() < 0.05;
    const x =
      op === 'DequantizeLinear'
        ? createTensor(dtype, shape, () => nextInt(min, max))
        : createTensor('float32', shape, () =>
            hasNan && nextFloat() < 0.1 ? Number.NaN : step * (nextInt(-max, max) + pickOne([0.5, nextFloat()])),
          );

    const isDynamic = op === 'DynamicQuantizeLinear';
    const actual: Data = isDynamic
      ? dynamicQuantizeLinear(x).values
      : op === 'QuantizeLinear'
        ? quantizeLinear(x, options)
        : dequantizeLinear(x, options);
    // ORT Web rejects a block size beside a scale of shape [1].
    const attributes = { axis, block_size: parameterShape.length === 1 && parameterShape[0] === 1 ? 0 : blockSize };
    const node = isDynamic
      ? { op, inputs: [x], outputs: 3 }
      : { op, inputs: [x], constants: [scale, zeroPoint], attributes };
    const ortValues = await runOrt(node, actual.dtype);
    const inputs = getValues(x);
    let outcome = 'equal';
    for (const [i, value] of getValues(actual).entries()) {
      if (value === ortValues[i]) continue;
      if (!Number.isNaN(inputs[i])) {
        throw new Error(
          `case ${index}, ${op} ${dtype} [${shape}] axis ${axis} block ${blockSize}: ${inputs[i]} gives ${value}, and ${ortValues[i]} in ORT Web`,
        );
      }
      outcome = 'differs only at NaN inputs, which ONNX leaves undefined';
    }
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
  return counts;
}
