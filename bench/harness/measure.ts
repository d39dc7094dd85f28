import { createWorkspace } from 'tensorlane';
import type { TimedFunction } from '../../tools/timing.ts';
import type { Baseline, BenchmarkCase, Data, Kind, Values, Workload } from './case.js';
import { findArrays } from './data.js';
import { timeInterleaved } from './timing.js';

/** The ways to call an op: on JavaScript-heap typed arrays, on those with `out`, and on a workspace's tensors. */
export type Mode = 'plain' | 'out' | 'workspace';

/** Median µs per call. A mode that an implementation does not have is undefined. */
export interface Times {
  plain: number;
  out: number | undefined;
  workspace: number | undefined;
}

export interface Measurement {
  name: string;
  kind: Kind;
  target: BenchmarkCase['target'];
  times: Times;
  /** The copy-only lower bound. */
  copyTimes: Times;
  baselines: { name: string; times: Times }[];
}

type Implementation = { [M in Mode]: TimedFunction | undefined };

const TILE_BYTES = 64 * 1024;
const tile = new Uint8Array(TILE_BYTES);

const getBytes = (view: ArrayBufferView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/**
 * The cost of moving the data alone. On plain arrays, that is the copies that no WebAssembly op can avoid: the inputs
 * through a tile, and the result into a new array. In a workspace, it is one read of the inputs and one write of the result.
 */
function createCopyOnlyBaseline({ inputs, bytesRead = Infinity }: Workload, result: unknown): Implementation {
  const inputTiles = inputs.flatMap(({ data }) => {
    const bytes = getBytes(data).subarray(0, bytesRead);
    const tileCount = Math.ceil(bytes.length / TILE_BYTES);
    return Array.from({ length: tileCount }, (_, i) => bytes.subarray(i * TILE_BYTES, (i + 1) * TILE_BYTES));
  });
  const outputs = findArrays(result).map(getBytes);
  const reusedOutputs = outputs.map((output) => output.slice());
  const readInputs = (): void => {
    for (const inputTile of inputTiles) tile.set(inputTile);
  };
  return {
    plain() {
      readInputs();
      return outputs.map((output) => output.slice());
    },
    out: undefined,
    workspace() {
      readInputs();
      for (const output of reusedOutputs) output.fill(1);
    },
  };
}

function checkAgreement(
  description: string,
  actual: Values,
  expected: Values,
  { tolerance = 0, outliers = 0 }: Partial<Baseline>,
): void {
  if (actual.length !== expected.length) {
    throw new Error(`${description}: expected ${expected.length} values, received ${actual.length}`);
  }
  let mismatchCount = 0;
  for (let i = 0; i < expected.length; i++) {
    if (actual[i] === expected[i]) continue;
    const expectedValue = Number(expected[i]);
    if (Math.abs(Number(actual[i]) - expectedValue) <= tolerance * Math.max(1, Math.abs(expectedValue))) continue;
    if (++mismatchCount > outliers * expected.length) {
      throw new Error(`${description}: expected ${expected[i]} at index ${i}, received ${actual[i]}`);
    }
  }
}

function copyToWorkspace(tensors: Data[]): Data[] {
  const workspace = createWorkspace({ bytes: tensors.reduce((bytes, { data }) => bytes + data.byteLength + 64, 0) });
  return tensors.map(({ dtype, shape, data }) => {
    const copy = workspace.tensor(dtype, shape);
    getBytes(copy.data).set(getBytes(data));
    return copy;
  });
}

/** An op that returns an image has no dtype or shape. */
function getResultTensor(result: unknown): Data {
  const { data, dtype = 'uint8', shape = [data.length] } = result as Partial<Data> & Pick<Data, 'data'>;
  return { dtype, shape, data };
}

/** Checks that all of a case's implementations agree, then times them. */
export async function measureCase(benchmarkCase: BenchmarkCase, isQuick: boolean): Promise<Measurement> {
  const { name, kind, target, prepare } = benchmarkCase;
  const workload = await prepare();
  const { inputs, run, takesOut = true, getValues = (result) => (result as Data).data } = workload;
  const result = run(inputs);
  const workspaceInputs = copyToWorkspace(takesOut ? [...inputs, getResultTensor(result)] : inputs);
  const workspaceOut = takesOut ? workspaceInputs.pop()?.data : undefined;
  if (workspaceOut) getBytes(workspaceOut).fill(1);
  const out = takesOut ? (result as Data).data.slice() : undefined;
  const baselines = await Promise.all(workload.baselines);

  checkAgreement(`${name}, in a workspace`, getValues(run(workspaceInputs, workspaceOut)), getValues(result), {});
  for (const baseline of baselines) {
    const expected = baseline.expected ?? getValues(result);
    checkAgreement(`${name}, ${baseline.name}`, await baseline.getValues(), expected, baseline);
  }

  const implementations: Implementation[] = [
    {
      plain: () => run(inputs),
      out: out && (() => run(inputs, out)),
      workspace: () => run(workspaceInputs, workspaceOut),
    },
    createCopyOnlyBaseline(workload, result),
    ...baselines.map((baseline) => ({
      plain: baseline.run,
      out: takesOut ? baseline.runWithOut : undefined,
      workspace: baseline.runZeroCopy,
    })),
  ];
  const functions = implementations.flatMap((implementation) => Object.values(implementation)).filter((f) => !!f);
  const medians = await timeInterleaved(functions, isQuick);
  const getTime = (timed: TimedFunction | undefined): number | undefined => timed && medians[functions.indexOf(timed)];
  const [times, copyTimes, ...baselineTimes] = implementations.map((implementation) => ({
    plain: getTime(implementation.plain) as number,
    out: getTime(implementation.out),
    workspace: getTime(implementation.workspace),
  }));
  for (const baseline of baselines) await baseline.dispose?.();

  return {
    name,
    kind,
    target,
    times,
    copyTimes,
    baselines: baselines.map((baseline, index) => ({ name: baseline.name, times: baselineTimes[index] })),
  };
}
