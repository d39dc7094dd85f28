import { execFileSync } from 'node:child_process';
import { createOnnxModel } from '../tools/onnx-model.ts';
import { computeMedian } from '../tools/timing.ts';
import { createRandomTensor } from './harness/data.js';

/** Median ms from just before the import to the first result of a 2×2 max pooling, in a fresh process or page. */
export interface Startup {
  tensorlane: number;
  ort: number;
}

/** Runs the body of an async function where nothing is loaded yet, and returns its result. */
export type RunIsolated = (body: string) => number | Promise<number>;

const ROUND_COUNT = 7;
const MODEL = createOnnxModel({
  op: 'MaxPool',
  inputs: [createRandomTensor('float32', [1, 1, 8, 8])],
  attributes: { kernel_shape: [2, 2] },
});

const wrapInTimer = (work: string): string =>
  `const start = performance.now(); ${work}; return performance.now() - start;`;

export const runInNewProcess: RunIsolated = (body) =>
  Number(
    execFileSync(process.execPath, [
      '--input-type=module',
      '-e',
      `console.log(String(await (async () => { ${body} })()))`,
    ]),
  );

/** `entries` are the import specifiers. */
export async function measureStartup(
  runIsolated: RunIsolated,
  entries: Record<keyof Startup, string>,
): Promise<Startup> {
  const tensorlane = wrapInTimer(`const { maxPool } = await import('${entries.tensorlane}');
    maxPool({ data: new Float32Array(64), shape: [1, 1, 8, 8] }, { kernelShape: [2, 2] })`);
  const ort = wrapInTimer(`const ort = await import('${entries.ort}');
    ort.env.wasm.numThreads = 1;
    const session = await ort.InferenceSession.create(Uint8Array.of(${MODEL}), { logSeverityLevel: 3 });
    await session.run({ x0: new ort.Tensor(new Float32Array(64), [1, 1, 8, 8]) })`);
  const rounds: Startup[] = [];
  for (let round = 0; round < ROUND_COUNT; round++)
    rounds.push({ tensorlane: await runIsolated(tensorlane), ort: await runIsolated(ort) });
  return {
    tensorlane: computeMedian(rounds.map((round) => round.tensorlane)),
    ort: computeMedian(rounds.map((round) => round.ort)),
  };
}
