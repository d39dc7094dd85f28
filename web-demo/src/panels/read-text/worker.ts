import type { Tensor } from 'tensorlane';
import { downloadWithRuntime } from '../../workers/download.ts';
import { type Reporter, serveRequests } from '../../workers/server.ts';
import { Stopwatch } from '../../workers/stopwatch.ts';
import { loadOcrModels, OCR_URLS } from './models.ts';
import { detectLines, type OcrModels, type Quad, readLine, type TextLine } from './pipeline.ts';

let models: OcrModels;

const handlers = {
  /** Returns the dictionary's text. */
  async load(_: undefined, report: Reporter<number>): Promise<string> {
    const [dictionaryBytes, ...files] = await downloadWithRuntime([OCR_URLS.dictionary, ...OCR_URLS.models], report);
    const dictionary = new TextDecoder().decode(dictionaryBytes);
    models = await loadOcrModels(files, dictionary);
    return dictionary;
  },

  /** Reports each line as it is read, and returns the step times. Known `quads` replace the detector's. */
  async readPage(
    { image, quads }: { image: ImageData; quads?: Quad[] },
    report: Reporter<{ line: TextLine; index: number; lineCount: number }>,
  ) {
    const modelStopwatch = new Stopwatch();
    const totalStopwatch = new Stopwatch();
    const timedModels = { ...models };
    for (const name of ['detector', 'classifier', 'recognizer'] as const) {
      timedModels[name] = modelStopwatch.wrapModel(name, models[name]);
    }
    quads ??= await totalStopwatch.timeStep('total', () => detectLines(timedModels, image));
    for (const [index, quad] of quads.entries()) {
      const line = await totalStopwatch.timeStep('total', () => readLine(timedModels, image, quad));
      await report({ line, index, lineCount: quads.length });
    }
    const modelMs = Object.values(modelStopwatch.times).reduce((sum, ms) => sum + ms, 0);
    return { tensorlane: Math.max(0, (totalStopwatch.times.total ?? 0) - modelMs), ...modelStopwatch.times };
  },

  async runRecognizer(x: Tensor<'float32'>): Promise<Tensor<'float32'>> {
    return (await models.recognizer(x))[0];
  },
};

export type OcrHandlers = typeof handlers;
serveRequests(handlers);
