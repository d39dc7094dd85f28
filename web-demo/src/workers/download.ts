import runtimeUrl from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { env } from 'onnxruntime-web/wasm';
import { TransientError } from '../ui/errors.ts';
import type { Reporter } from './server.ts';

async function downloadFile(url: string, onChunk: (byteCount: number) => void): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} returned status ${response.status}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      onChunk(chunk.length);
      controller.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/** Downloads ONNX Runtime's WebAssembly and returns the files at `urls`. Reports the bytes received so far. */
export async function downloadWithRuntime(urls: string[], report: Reporter<number>): Promise<Uint8Array[]> {
  let receivedBytes = 0;
  const onChunk = (byteCount: number): void => {
    receivedBytes += byteCount;
    report(receivedBytes);
  };
  const [runtime, ...files] = await Promise.all([runtimeUrl, ...urls].map((url) => downloadFile(url, onChunk))).catch(
    () => {
      throw new TransientError('The download failed. Check your connection.');
    },
  );
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = runtime;
  return files;
}
