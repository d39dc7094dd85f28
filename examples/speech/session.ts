import { readFileSync } from 'node:fs';
import * as ort from 'onnxruntime-web';

ort.env.wasm.numThreads = 1;
ort.env.logLevel = 'error';

export function loadSession(modelUrl: URL): Promise<ort.InferenceSession> {
  return ort.InferenceSession.create(readFileSync(modelUrl));
}

export function createZeros(shape: readonly number[]): ort.Tensor {
  return new ort.Tensor('float32', new Float32Array(shape.reduce((count, size) => count * size)), shape);
}
