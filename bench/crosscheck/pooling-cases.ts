import { type NumericDType, outputShape, type PoolOptions, tensor } from 'tensorlane';
import type { Data } from '../harness/case.js';
import { countElements } from '../harness/data.js';
import type { Generator } from './random.js';

export interface PoolingCase {
  op: 'maxPool' | 'maxPoolWithIndices' | 'averagePool';
  x: Data;
  options: Required<Omit<PoolOptions, 'layout'>>;
  /** `storageOrder` for the indices, and `countIncludePad` for an average. */
  flag: 0 | 1;
}

function isValid(shape: number[], options: PoolOptions): boolean {
  try {
    outputShape.maxPool(shape, options);
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

/** A valid pooling in NCHW with up to three spatial axes, of a dtype that ONNX Runtime supports. */
export function createRandomCase(generator: Generator): PoolingCase {
  const { nextFloat, nextInt, pickOne } = generator;
  const op = pickOne(['maxPool', 'maxPoolWithIndices', 'averagePool']);
  const dtype: NumericDType = pickOne(
    op === 'averagePool'
      ? ['float32', 'float32', 'float16']
      : ['float32', 'float32', 'float64', 'float16', 'int8', 'uint8'],
  );
  const rank = nextInt(1, 3);
  const sizes = Array.from({ length: rank }, () => nextInt(1, [80, 24, 9][rank - 1]));
  const kernelShape = sizes.map((size) => pickOne([1, 2, 2, 3, 3, 5, nextInt(1, size)]));
  const autoPad = pickOne(['NOTSET', 'NOTSET', 'NOTSET', 'SAME_UPPER', 'SAME_LOWER', 'VALID']);
  const isDilated = nextFloat() < 0.3;
  const options = {
    kernelShape,
    strides: sizes.map(() => pickOne([1, 1, 2, 2, 3])),
    dilations: sizes.map(() => (isDilated ? nextInt(1, 3) : 1)),
    // ONNX Runtime rejects a pad as large as the kernel.
    pads: [...kernelShape, ...kernelShape].map((size) => (autoPad === 'NOTSET' ? nextInt(0, size - 1) : 0)),
    autoPad,
    ceilMode: pickOne([0, 1]),
  };
  const shape = [nextInt(1, 2), nextInt(1, 5), ...sizes];
  if (!isValid(shape, options)) return createRandomCase(generator);

  const specialFraction = pickOne([0, 0, 0, 0, 0.02, 0.3]);
  const spread = pickOne([2, 128]);
  const values = Float64Array.from({ length: countElements(shape) }, () =>
    nextFloat() < specialFraction
      ? pickOne([Number.NaN, Infinity, -Infinity, -Infinity])
      : nextInt(-8 * spread, 8 * spread) / 8,
  );
  return { op, x: tensor(values, { dtype, shape }), options, flag: pickOne([0, 1]) };
}
