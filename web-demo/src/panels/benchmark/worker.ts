import { InferenceSession, Tensor as OrtTensor } from 'onnxruntime-web/wasm';
import { createWorkspace } from 'tensorlane';
import { createOnnxModel } from '../../../../tools/onnx-model.ts';
import { computeMedian, sampleInterleaved } from '../../../../tools/timing.ts';
import { TransientError } from '../../ui/errors.ts';
import { downloadWithRuntime } from '../../workers/download.ts';
import { type Reporter, serveRequests } from '../../workers/server.ts';
import { CASES, createInput, TIMING_OPTIONS } from './cases.ts';
import { IMPLEMENTATIONS, type Implementation } from './implementations.ts';

type Values = ArrayLike<number | bigint>;

/** Throws unless `actual` equals `expected` within the relative `tolerance`. */
function checkAgreement(label: string, actual: Values, expected: Values, tolerance: number): void {
  for (let index = 0; index < Math.max(actual.length, expected.length); index++) {
    const expectedValue = Number(expected[index]);
    if (Math.abs(Number(actual[index]) - expectedValue) <= tolerance * Math.abs(expectedValue)) continue;
    throw new TransientError(`${label} returned ${actual[index]} at index ${index}, and tensorlane ${expectedValue}.`);
  }
}

const handlers = {
  async load(_: undefined, report: Reporter<number>): Promise<void> {
    await downloadWithRuntime([], report);
  },

  /** The median ms per call of each of `IMPLEMENTATIONS`, after checking that their results agree. */
  async runCase(caseIndex: number): Promise<number[]> {
    const { title, shape, runTensorlane, runJavaScript, onnxNode, tolerance } = CASES[caseIndex];
    const x = createInput(shape);
    const expected = runTensorlane(x);
    // A workspace rounds each tensor up to 64 bytes.
    const workspace = createWorkspace({ bytes: x.data.byteLength + expected.data.byteLength + 2 * 64 });
    const workspaceInput = workspace.tensor(x.dtype, x.shape);
    workspaceInput.data.set(x.data);
    const out = workspace.tensor(expected.dtype, expected.shape);
    const session = await InferenceSession.create(createOnnxModel({ ...onnxNode, inputs: [x] }));
    const feeds = { x0: new OrtTensor(x.dtype, x.data, x.shape) };
    const functions: Record<Implementation, () => Values | Promise<Values>> = {
      tensorlane: () => runTensorlane(x).data,
      'in a workspace': () => runTensorlane(workspaceInput, out).data,
      'onnxruntime-web': async () => (await session.run(feeds)).y0.data as Values,
      'plain JavaScript': () => runJavaScript(x),
    };
    try {
      for (const name of IMPLEMENTATIONS) {
        checkAgreement(`${title}: ${name}`, await functions[name](), expected.data, tolerance);
      }
      const orderedFunctions = IMPLEMENTATIONS.map((name) => functions[name]);
      return (await sampleInterleaved(orderedFunctions, TIMING_OPTIONS)).map(computeMedian);
    } finally {
      await session.release();
    }
  },
};

export type BenchmarkHandlers = typeof handlers;
serveRequests(handlers);
