import { cast, concat, fill, full, type NumericDType, slice } from 'tensorlane';
import { ONNX_TYPES } from '../../tools/onnx-model.ts';
import { createLoopBaseline } from '../baselines/javascript.js';
import { createOrtBaseline } from '../baselines/ort.js';
import {
  type ArrayType,
  castBuiltIn,
  concatLoop,
  fillBuiltIn,
  sliceLoop,
  widenToBigInt,
} from '../baselines/tensors-loops.js';
import { type BenchmarkCase, defineCase, formatTensor } from '../harness/case.js';
import { createRandomTensor } from '../harness/data.js';

const getArrayType = (dtype: NumericDType): ArrayType => full([0], 0, { dtype }).data.constructor as ArrayType;

function createCastCase(sourceDType: NumericDType, dtype: NumericDType, count: number): BenchmarkCase {
  return defineCase(`cast ${formatTensor(sourceDType, [count])} to ${dtype}`, count < 4096 ? 'small' : 'core', () => {
    const x = createRandomTensor(sourceDType, [count], [0, 255]);
    return {
      inputs: [x],
      run: ([input], out) => cast(input, { dtype, out }),
      baselines: [
        createOrtBaseline({ op: 'Cast', inputs: [x], attributes: { to: ONNX_TYPES[dtype] } }),
        dtype === 'int64'
          ? createLoopBaseline(widenToBigInt, [x.data])
          : createLoopBaseline(castBuiltIn, [x.data, getArrayType(dtype)]),
      ],
    };
  });
}

function createFillCase(dtype: NumericDType, count: number, value: number | bigint): BenchmarkCase {
  return defineCase(`fill ${formatTensor(dtype, [count])}`, count < 4096 ? 'small' : 'copy', () => ({
    inputs: [createRandomTensor(dtype, [count])],
    bytesRead: 0,
    run: ([input], out) => fill(input, value, { out }),
    baselines: [createLoopBaseline(fillBuiltIn, [getArrayType(dtype), count, value])],
  }));
}

/** Slices the last axis. */
function createSliceCase(rowCount: number, width: number, start: number, count: number, step = 1): BenchmarkCase {
  const name = `slice ${formatTensor('float32', [rowCount, width])} to ${count} columns, step ${step}`;
  return defineCase(name, 'copy', () => {
    const x = createRandomTensor('float32', [rowCount, width]);
    const end = start + count * step;
    const [starts, ends, axes, steps] = [[start], [end < 0 ? -width - 1 : end], [1], [step]];
    return {
      inputs: [x],
      bytesRead: 4 * rowCount * count,
      run: ([input], out) => slice(input, { starts, ends, axes, steps, out }),
      baselines: [createLoopBaseline(sliceLoop, [x.data as Float32Array, [width, start, count, step]])],
    };
  });
}

function createConcatCase(rowCount: number, widths: number[]): BenchmarkCase {
  return defineCase(`concat float32 ${rowCount}×(${widths.join('+')})`, 'copy', () => {
    const inputs = widths.map((width) => createRandomTensor('float32', [rowCount, width]));
    return {
      inputs,
      run: (tensors, out) => concat(tensors, { axis: 1, out }),
      baselines: [createLoopBaseline(concatLoop, [inputs.map(({ data }) => data as Float32Array), rowCount])],
    };
  });
}

export default [
  createCastCase('uint8', 'float32', 150_528),
  createCastCase('float32', 'uint8', 150_528),
  createCastCase('float32', 'float16', 1_228_800),
  createCastCase('float16', 'float32', 1_228_800),
  createCastCase('float64', 'float32', 20_000),
  createCastCase('int32', 'int64', 4096),
  createCastCase('float32', 'int32', 64),
  createFillCase('float32', 1000, 1.5),
  createFillCase('float32', 150_528, 1.5),
  createFillCase('uint8', 1_228_800, 114),
  createFillCase('int64', 65_536, 1n),
  createFillCase('float32', 16_777_216, -1),
  createSliceCase(8400, 84, 0, 4),
  createSliceCase(8400, 84, 4, 80),
  createSliceCase(480, 640, 639, 640, -1),
  createSliceCase(64, 8400, 100, 4000),
  createConcatCase(1, [150_528, 150_528, 150_528]),
  createConcatCase(8400, [4, 1, 1]),
  createConcatCase(500, [80, 80, 80]),
];
