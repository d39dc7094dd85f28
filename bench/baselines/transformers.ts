import { IN_BROWSER, locate } from '../harness/files.js';

export type Transformers = typeof import('@huggingface/transformers');

const ORT_WEB_DIRECTORY = 'node_modules/onnxruntime-web/dist/';

let loading: Promise<Transformers> | undefined;

/** In Node, Transformers.js uses native ONNX Runtime and sharp, which default to one thread per core. */
async function limitNativeThreads(): Promise<void> {
  const [{ default: sharp }, { default: runtime }] = await Promise.all([import('sharp'), import('onnxruntime-node')]);
  sharp.concurrency(1);
  const create = (model: Uint8Array, options: object) =>
    runtime.InferenceSession.create(model, { ...options, intraOpNumThreads: 1, interOpNumThreads: 1 });
  // Transformers.js prefers a runtime that it finds under this symbol.
  Reflect.set(globalThis, Symbol.for('onnxruntime'), { ...runtime, InferenceSession: { create } });
}

async function importTransformers(): Promise<Transformers> {
  if (!IN_BROWSER) await limitNativeThreads();
  const transformers = await import('@huggingface/transformers');
  const { env } = transformers;
  env.allowRemoteModels = false;
  env.useWasmCache = false;
  // The default location of these files is a CDN.
  if (IN_BROWSER) Object.assign(env.backends.onnx.wasm ?? {}, { numThreads: 1, wasmPaths: locate(ORT_WEB_DIRECTORY) });
  return transformers;
}

/**
 * Transformers.js on one thread, loaded at the first call. It downloads nothing, so build its processors from config
 * objects: `new (await loadTransformers()).WhisperFeatureExtractor({ … })`.
 */
export function loadTransformers(): Promise<Transformers> {
  loading ??= importTransformers();
  return loading;
}
