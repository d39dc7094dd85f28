import { setThreadsCount, setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
import type { Baseline, Data, Values } from '../harness/case.js';
import { locate } from '../harness/files.js';

export { tf };

let ready: Promise<unknown> | undefined;

function startBackend(): Promise<unknown> {
  tf.enableProdMode();
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  setThreadsCount(1);
  setWasmPaths(locate('node_modules/@tensorflow/tfjs-backend-wasm/dist/'));
  return tf.setBackend('wasm');
}

/** `tf.tidy`, without its search for tensors in the result, which would visit every element of an array. */
function runInScope<T>(work: () => T): T {
  tf.engine().startScope();
  const result = work();
  tf.engine().endScope();
  return result;
}

interface TfjsOptions extends Pick<Baseline, 'expected' | 'tolerance' | 'outliers'> {
  /** Brings its outputs to our layout, untimed. Default: the first one as it is. */
  getValues?(outputs: tf.Tensor[]): Values;
}

/**
 * TensorFlow.js's WASM backend. Give `inputs` (float32 or int32) in the layout that it prefers, so that it is not
 * charged for a transposition. Its zero-copy form leaves inputs and results in its own memory.
 */
export async function createTfjsBaseline(
  inputs: Data[],
  compute: (...tensors: tf.Tensor[]) => tf.Tensor | tf.Tensor[],
  { getValues = ([first]) => first.dataSync(), ...check }: TfjsOptions = {},
): Promise<Baseline> {
  ready ??= startBackend();
  if (!(await ready)) throw new Error("TensorFlow.js's WASM backend did not start.");
  const upload = (): tf.Tensor[] => inputs.map(({ data, shape }) => tf.tensor(data as Float32Array, shape));
  const computeOutputs = (tensors: tf.Tensor[]): tf.Tensor[] => {
    const outputs = compute(...tensors);
    return Array.isArray(outputs) ? outputs : [outputs];
  };
  const uploaded = upload();
  return {
    name: 'TF.js',
    run: () => runInScope(() => computeOutputs(upload()).map((output) => output.dataSync())),
    runZeroCopy: () => runInScope(() => compute(...uploaded)),
    getValues: () => runInScope(() => getValues(computeOutputs(uploaded))),
    dispose: () => tf.dispose(uploaded),
    ...check,
  };
}
