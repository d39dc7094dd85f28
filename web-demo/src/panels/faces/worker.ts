import modelUrl from 'blazeface.onnx?url';
import { loadModel, type Model } from '../../programs/load-model.ts';
import { downloadWithRuntime } from '../../workers/download.ts';
import { type Reporter, serveRequests } from '../../workers/server.ts';
import { Stopwatch } from '../../workers/stopwatch.ts';
import { alignFace, decodeFaces, prepareImage } from './pipeline.ts';

const WARM_UP_COUNT = 4;

let model: Model;
let warmUpCount = 0;

async function runPipeline(image: ImageData, scoreThreshold: number) {
  const stopwatch = new Stopwatch();
  const x = await stopwatch.timeStep('imageToTensor', () => prepareImage(image));
  const outputs = await stopwatch.timeStep('BlazeFace', () => model(x));
  const faces = await stopwatch.timeStep('decodeMediaPipe', () => decodeFaces(outputs, x.transform, scoreThreshold));
  const crops = await stopwatch.timeStep('warpImage', () => faces.map((face) => alignFace(image, face)));
  return { faces, crops, times: stopwatch.times };
}

const handlers = {
  async load(_: undefined, report: Reporter<number>): Promise<void> {
    const [file] = await downloadWithRuntime([modelUrl], report);
    model = await loadModel(file);
  },

  async detectFaces({ image, scoreThreshold }: { image: ImageData; scoreThreshold: number }) {
    // The first runs include the compilation of WebAssembly, which is no part of the time per frame.
    for (; warmUpCount < WARM_UP_COUNT; warmUpCount++) await runPipeline(image, scoreThreshold);
    return runPipeline(image, scoreThreshold);
  },
};

export type FaceHandlers = typeof handlers;
serveRequests(handlers);
