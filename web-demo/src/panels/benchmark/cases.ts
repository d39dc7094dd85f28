import { ctcGreedyDecode, maxPool, quantizeLinear, type StoredDType, softmax, type Tensor } from 'tensorlane';
import type { OnnxNode } from '../../../../tools/onnx-model.ts';
import { createRandom } from '../../media/random.ts';
import { computeSoftmax, decodeGreedy, poolMax2x2, quantizeToUint8 } from './loops.ts';

/** One computation, in each implementation. */
export interface BenchmarkCase {
  title: string;
  shape: number[];
  /** In a workspace, `x` and `out` are in WebAssembly memory. Otherwise there is no `out`. */
  runTensorlane(x: Tensor<'float32'>, out?: Tensor): Tensor<StoredDType>;
  runJavaScript(x: Tensor<'float32'>): ArrayLike<number>;
  onnxNode: Omit<OnnxNode, 'inputs'>;
  /** The largest relative difference between results that agree. */
  tolerance: number;
}

/** A batch is long compared with a browser's clock resolution, which can be 1 ms. */
export const TIMING_OPTIONS = { batchMs: 20, warmUpMs: 100, minRoundCount: 9 };

export const CASES: BenchmarkCase[] = [
  {
    title: 'Max pool 2×2',
    shape: [1, 64, 112, 112],
    runTensorlane: (x, out) => maxPool(x, { kernelShape: [2, 2], strides: [2, 2], out }),
    runJavaScript: poolMax2x2,
    onnxNode: { op: 'MaxPool', attributes: { kernel_shape: [2, 2], strides: [2, 2] } },
    tolerance: 0,
  },
  {
    title: 'Quantize to uint8',
    shape: [1, 3, 640, 640],
    runTensorlane: (x, out) => quantizeLinear(x, { scale: 1 / 32, zeroPoint: 128, out }),
    runJavaScript: quantizeToUint8,
    onnxNode: {
      op: 'QuantizeLinear',
      constants: [
        { dtype: 'float32', shape: [], data: Float32Array.of(1 / 32) },
        { dtype: 'uint8', shape: [], data: Uint8Array.of(128) },
      ],
    },
    tolerance: 0,
  },
  {
    title: 'Greedy CTC',
    shape: [1, 160, 6625],
    runTensorlane: (x) => ctcGreedyDecode(x, { blankIndex: 0, mergeRepeated: false }).classes,
    runJavaScript: decodeGreedy,
    onnxNode: { op: 'ArgMax', attributes: { axis: 2, keepdims: 0 } },
    tolerance: 0,
  },
  {
    title: 'Softmax',
    shape: [256, 1000],
    runTensorlane: (x, out) => softmax(x, { out }),
    runJavaScript: computeSoftmax,
    onnxNode: { op: 'Softmax' },
    tolerance: 1e-5,
  },
];

export function createInput(shape: number[]): Tensor<'float32'> {
  const random = createRandom();
  const length = shape.reduce((count, size) => count * size);
  return { dtype: 'float32', shape, data: new Float32Array(length).map(() => 8 * random() - 4) };
}
