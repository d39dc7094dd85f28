// Random poolings against onnxruntime-web. A difference counts as explained only where its cause predicts it.
import { averagePool, cast, maxPool, maxPoolWithIndices, type TypedArray } from 'tensorlane';
import { createOrtBaseline } from '../baselines/ort.js';
import type { Data } from '../harness/case.js';
import { createRandomCase, type PoolingCase } from './pooling-cases.js';
import {
  type AxisPadding,
  computePadding,
  computeReference,
  DEVIATIONS,
  type PoolingResult,
} from './pooling-reference.js';
import { createGenerator } from './random.js';

const toFloat64 = (x: Data): Float64Array => cast(x, { dtype: 'float64' }).data;

function runTensorlane({ op, x, options, flag }: PoolingCase): PoolingResult {
  if (op === 'maxPool') return { values: toFloat64(maxPool(x, options)) };
  if (op === 'averagePool') return { values: toFloat64(averagePool(x, { ...options, countIncludePad: flag })) };
  const { values, indices } = maxPoolWithIndices(x, { ...options, storageOrder: flag });
  return { values: toFloat64(values), indices: indices.data };
}

/** Undefined if ONNX Runtime throws. */
async function runOnnxRuntime({ op, x, options, flag }: PoolingCase): Promise<PoolingResult | undefined> {
  const attributes = {
    kernel_shape: options.kernelShape,
    strides: options.strides,
    dilations: options.dilations,
    pads: options.autoPad === 'NOTSET' ? options.pads : undefined,
    auto_pad: options.autoPad,
    ceil_mode: Number(options.ceilMode),
    [op === 'averagePool' ? 'count_include_pad' : 'storage_order']: flag,
  };
  const node = { op: op === 'averagePool' ? 'AveragePool' : 'MaxPool', outputs: op === 'maxPoolWithIndices' ? 2 : 1 };
  let outputs: TypedArray[] = [];
  const captureOutputs = (all: TypedArray[]): TypedArray => {
    outputs = all;
    return all[0];
  };
  const baseline = await createOrtBaseline(
    { ...node, inputs: [x], attributes, opset: 22 },
    { getValues: captureOutputs },
  );
  try {
    await baseline.getValues();
  } catch {
    return undefined;
  } finally {
    await baseline.dispose?.();
  }
  const [data, indices] = outputs;
  return { values: toFloat64({ dtype: x.dtype, shape: [data.length], data }), indices };
}

/** The indices where `result` differs from `expected` by more than rounding. */
function findMismatchIndices({ op, x }: PoolingCase, result: PoolingResult, expected: PoolingResult): number[] {
  const rounding = op !== 'averagePool' ? 0 : x.dtype === 'float16' ? 2 ** -11 + 2 ** -22 : 2 ** -22;
  return Array.from(expected.values, (_, index) => index).filter((index) => {
    const [value, expectedValue] = [result.values[index], expected.values[index]];
    const tolerance = rounding * Math.max(Math.abs(expectedValue), 2 ** -14);
    const isClose =
      Object.is(value, expectedValue) ||
      (Number.isFinite(expectedValue) && Math.abs(value - expectedValue) <= tolerance);
    return !isClose || Number(result.indices?.[index] ?? 0) !== Number(expected.indices?.[index] ?? 0);
  });
}

/** The known cause, if any, of ONNX Runtime's mismatch in one window. */
function findCause(
  { op, x }: PoolingCase,
  ortResult: PoolingResult,
  expected: PoolingResult,
  index: number,
): string | undefined {
  const [value, expectedValue] = [ortResult.values[index], expected.values[index]];
  if (op === 'averagePool') {
    if (Number.isNaN(expectedValue) && value === 0) return 'window of padding';
    return x.dtype === 'float16' && Math.abs(value - expectedValue) <= 2 ** -10 * Math.abs(expectedValue)
      ? 'float16 rounding'
      : undefined;
  }
  if (Number.isNaN(expectedValue)) return 'NaN in a window';
  return expectedValue === -Infinity && !(value > -65_504) ? 'window of -Infinity' : undefined;
}

const isSamePadding = (a: AxisPadding[], b: AxisPadding[]): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The cause of every mismatch, with undefined for an unexplained one. */
async function findCauses(testCase: PoolingCase): Promise<(string | undefined)[]> {
  const input = toFloat64(testCase.x);
  const onnxPadding = computePadding(testCase, []);
  const expected = computeReference(testCase, input, onnxPadding);
  const actual = runTensorlane(testCase);
  if (actual.values.length !== expected.values.length || findMismatchIndices(testCase, actual, expected).length > 0)
    return [undefined];

  const ortPadding = computePadding(testCase, DEVIATIONS);
  const deviations = DEVIATIONS.filter(
    (deviation) =>
      !isSamePadding(
        ortPadding,
        computePadding(
          testCase,
          DEVIATIONS.filter((other) => other !== deviation),
        ),
      ),
  );
  const ortResult = await runOnnxRuntime(testCase);
  if (!ortResult)
    return ortPadding.some(({ begin, end, count }) => begin < 0 || end < 0 || count < 1)
      ? [...deviations, 'rejected']
      : [undefined];
  if (
    ortResult.values.length === actual.values.length &&
    findMismatchIndices(testCase, ortResult, expected).length === 0
  )
    return [];

  const predicted = deviations.length > 0 ? computeReference(testCase, input, ortPadding) : expected;
  if (ortResult.values.length !== predicted.values.length) return [undefined];
  const causes = findMismatchIndices(testCase, ortResult, predicted).map((index) =>
    findCause(testCase, ortResult, predicted, index),
  );
  // A shifted window may contain only padding, so a deviation replaces the causes that it implies.
  return deviations.length > 0 && !causes.includes(undefined) ? deviations : causes;
}

/**
 * Counts the cases by outcome: `same`, or the causes of ONNX Runtime's differences. Throws on an unexplained one, or
 * if tensorlane differs from the reference.
 */
export async function crosscheckPooling(caseCount: number, seed: number): Promise<Record<string, number>> {
  const generator = createGenerator(seed);
  const counts: Record<string, number> = {};
  for (let i = 0; i < caseCount; i++) {
    const testCase = createRandomCase(generator);
    const causes = new Set(await findCauses(testCase));
    if (causes.has(undefined)) {
      const { op, x, options, flag } = testCase;
      throw new Error(
        `Case ${i} differs for no known cause: ${op} ${JSON.stringify([x.dtype, x.shape, options, flag])}`,
      );
    }
    const outcome = [...causes].sort().join(', ') || 'same';
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
  return counts;
}
