import * as ort from 'onnxruntime-web';
import type { TypedArray } from 'tensorlane';
import { createOnnxModel, type OnnxNode } from '../../tools/onnx-model.ts';
import type { Baseline, Data, Values } from '../harness/case.js';
import { IN_BROWSER, locate } from '../harness/files.js';

ort.env.wasm.numThreads = 1;
ort.env.logLevel = 'error';
if (IN_BROWSER) ort.env.wasm.wasmPaths = locate('node_modules/onnxruntime-web/dist/');

export { ort };

interface OrtOptions extends Pick<Baseline, 'expected' | 'tolerance' | 'outliers'> {
  /** Brings its outputs to our layout, untimed. Default: the first one as it is. */
  getValues?(outputs: TypedArray[]): Values;
}

function createOrtTensor({ dtype, data, shape }: Data): ort.Tensor {
  return new ort.Tensor(dtype, data as never, shape);
}

/** onnxruntime-web on a model of one node, with the session and the input tensors made beforehand. */
export async function createOrtBaseline(
  node: OnnxNode,
  { getValues = ([first]) => first, ...check }: OrtOptions = {},
): Promise<Baseline> {
  const session = await ort.InferenceSession.create(createOnnxModel(node), {
    executionProviders: ['wasm'],
    logSeverityLevel: 3,
  });
  const feeds = Object.fromEntries(node.inputs.map((input, i) => [`x${i}`, createOrtTensor(input)]));
  return {
    name: 'ORT Web',
    run: () => session.run(feeds),
    getValues: async () => getValues(Object.values(await session.run(feeds)).map(({ data }) => data as TypedArray)),
    dispose: () => session.release(),
    ...check,
  };
}
