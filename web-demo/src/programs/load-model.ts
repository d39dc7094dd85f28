// Setup: npm install onnxruntime-web
import runtimeUrl from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { env, InferenceSession, Tensor as OrtTensor } from 'onnxruntime-web/wasm';
import type { Tensor } from 'tensorlane';

export type Model = (...inputs: Tensor<'float32' | 'int64'>[]) => Promise<Tensor<'float32'>[]>;

/** Loads an ONNX model from a URL or bytes, as a function from its input tensors to its output tensors. */
export async function loadModel(source: string | Uint8Array): Promise<Model> {
  env.wasm.wasmPaths = { wasm: runtimeUrl };
  const session = await InferenceSession.create(source as string, { logSeverityLevel: 3 });
  return async (...inputs) => {
    const feeds = inputs.map((x, index) => [session.inputNames[index], new OrtTensor(x.dtype, x.data, x.shape)]);
    const outputs = await session.run(Object.fromEntries(feeds));
    return session.outputNames.map((name) => {
      const { type, dims, data } = outputs[name];
      return { dtype: type, shape: dims, data } as Tensor<'float32'>;
    });
  };
}
