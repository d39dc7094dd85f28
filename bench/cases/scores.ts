import {
  argMax,
  cast,
  logSoftmax,
  type NumericDType,
  sampleLogits,
  sigmoid,
  softmax,
  standardize,
  type TypedArray,
  tensor,
  topK,
  transpose,
} from 'tensorlane';
import { createLoopBaseline } from '../baselines/javascript.js';
import { createOrtBaseline } from '../baselines/ort.js';
import {
  argMaxColumns,
  argMaxRows,
  computeSigmoids,
  sampleToken,
  softmaxColumns,
  softmaxRows,
  standardizeColumns,
  standardizeRows,
  topKByHeap,
  topKByInsertion,
} from '../baselines/scores-loops.js';
import { createTfjsBaseline, tf } from '../baselines/tfjs.js';
import { loadTransformers } from '../baselines/transformers.js';
import {
  type Baseline,
  type BenchmarkCase,
  type Data,
  defineCase,
  formatTensor,
  type Kind,
  type Values,
} from '../harness/case.js';
import { countElements, createRandom, createRandomTensor } from '../harness/data.js';

interface Variant {
  /** Default: the last. */
  axis?: number;
  dtype?: NumericDType;
  kind?: Kind;
}

function describeCase(
  op: string,
  shape: number[],
  { axis = shape.length - 1, dtype = 'float32', kind = 'prePostProcessing' }: Variant,
) {
  const innerCount = countElements(shape.slice(axis + 1));
  const name = `${op} ${formatTensor(dtype, shape)}${innerCount > 1 ? ` axis ${axis}` : ''}`;
  return { name, kind, axis, dtype, length: shape[axis], innerCount };
}

/** TF.js is fastest along the last axis, so it is given the lines as rows. */
function convertToRows(x: Data, length: number, innerCount: number): Data {
  const { dtype, data } = transpose(tensor(x, { shape: [-1, length, innerCount] }), { perm: [0, 2, 1] });
  return { dtype, shape: [data.length / length, length], data };
}

async function createTransformersSoftmaxBaseline(x: Float32Array, length: number, isLog: boolean): Promise<Baseline> {
  const transformers = await loadTransformers();
  const computeRow = isLog ? transformers.log_softmax : transformers.softmax;
  const run = () =>
    Array.from({ length: x.length / length }, (_, i) => computeRow(x.subarray(i * length, (i + 1) * length)));
  return {
    name: 'Transformers.js',
    run,
    getValues: () => run().flatMap((values) => [...values]),
    tolerance: 1e-4,
  };
}

function createSoftmaxCase(isLog: boolean, shape: number[], variant: Variant = {}): BenchmarkCase {
  const { name, kind, axis, dtype, length, innerCount } = describeCase(
    isLog ? 'logSoftmax' : 'softmax',
    shape,
    variant,
  );
  return defineCase(name, kind, () => {
    const x = createRandomTensor(dtype, shape);
    const agreement = { tolerance: 1e-4 };
    const baselines: (Baseline | Promise<Baseline>)[] = [
      createOrtBaseline({ op: isLog ? 'LogSoftmax' : 'Softmax', inputs: [x], attributes: { axis } }, agreement),
      createLoopBaseline(
        innerCount > 1 ? softmaxColumns : softmaxRows,
        [x.data as Float32Array, length, innerCount, isLog],
        agreement,
      ),
    ];
    if (dtype === 'float32') {
      const rows = convertToRows(x, length, innerCount);
      const expected = (isLog ? logSoftmax : softmax)(rows).data;
      baselines.push(
        createTfjsBaseline([rows], (input) => (isLog ? tf.logSoftmax(input) : tf.softmax(input)), {
          ...agreement,
          expected,
        }),
      );
      if (innerCount === 1 && x.data.length < 1e6)
        baselines.push(createTransformersSoftmaxBaseline(x.data as Float32Array, length, isLog));
    }
    return { inputs: [x], run: ([input], out) => (isLog ? logSoftmax : softmax)(input, { axis, out }), baselines };
  });
}

function createArgMaxCase(shape: number[], variant: Variant = {}): BenchmarkCase {
  const { name, kind, axis, dtype, length, innerCount } = describeCase('argMax', shape, variant);
  return defineCase(name, kind, () => {
    const x = createRandomTensor(dtype, shape);
    const baselines: (Baseline | Promise<Baseline>)[] = [
      createOrtBaseline(
        { op: 'ArgMax', inputs: [x], attributes: { axis } },
        { getValues: ([indices]) => Array.from(indices as Values, Number) },
      ),
      createLoopBaseline(innerCount > 1 ? argMaxColumns : argMaxRows, [x.data, length, innerCount]),
    ];
    if (dtype === 'float32')
      baselines.push(createTfjsBaseline([convertToRows(x, length, innerCount)], (rows) => tf.argMax(rows, 1)));
    return { inputs: [x], run: ([input], out) => argMax(input, { axis, out }), baselines };
  });
}

async function createTransformersTopKBaseline({ data, shape }: Data, k: number): Promise<Baseline> {
  const { Tensor, topk } = await loadTransformers();
  const x = new Tensor('float32', data as Float32Array, shape);
  return { name: 'Transformers.js', run: () => topk(x, k), getValues: async () => (await topk(x, k))[0].data };
}

function createTopKCase(shape: number[], k: number, variant: Variant = {}): BenchmarkCase {
  const { name, kind, dtype, length } = describeCase('topK', shape, variant);
  return defineCase(`${name} k ${k}`, kind, () => {
    const x = createRandomTensor(dtype, shape);
    const baselines: (Baseline | Promise<Baseline>)[] = [
      createLoopBaseline(k <= 64 ? topKByInsertion : topKByHeap, [x.data, length, k], {
        getValues: ({ values }) => values,
      }),
    ];
    if (dtype !== 'uint8') {
      baselines.push(
        createOrtBaseline({ op: 'TopK', inputs: [x], constants: [cast([k], { dtype: 'int64' })], outputs: 2 }),
      );
    }
    if (dtype === 'float32') {
      baselines.push(
        createTfjsBaseline([x], (input) => Object.values(tf.topk(input, k))),
        createTransformersTopKBaseline(x, k),
      );
    }
    return {
      inputs: [x],
      takesOut: false,
      run: ([input]) => topK(input, { k }),
      getValues: ({ values }): TypedArray => values.data,
      baselines,
    };
  });
}

function createSigmoidCase(shape: number[], variant: Variant = {}): BenchmarkCase {
  const { name, kind } = describeCase('sigmoid', shape, variant);
  return defineCase(name, kind, () => {
    const x = createRandomTensor('float32', shape);
    const agreement = { tolerance: 1e-5 };
    return {
      inputs: [x],
      run: ([input], out) => sigmoid(input, { out }),
      baselines: [
        createOrtBaseline({ op: 'Sigmoid', inputs: [x] }, agreement),
        createTfjsBaseline([x], (input) => tf.sigmoid(input), agreement),
        createLoopBaseline(computeSigmoids, [x.data], agreement),
      ],
    };
  });
}

function createStandardizeCase(shape: number[], variant: Variant = {}): BenchmarkCase {
  const { name, kind, axis, length, innerCount } = describeCase('standardize', shape, variant);
  return defineCase(name, kind, () => {
    const x = createRandomTensor('float32', shape);
    const agreement = { tolerance: 1e-4 };
    const scale = tensor(new Float32Array(length).fill(1));
    return {
      inputs: [x],
      run: ([input], out) => standardize(input, { axis, out }),
      baselines: [
        createOrtBaseline(
          innerCount > 1
            ? { op: 'MeanVarianceNormalization', inputs: [x], attributes: { axes: [axis] } }
            : { op: 'LayerNormalization', inputs: [x], constants: [scale] },
          agreement,
        ),
        createLoopBaseline(
          innerCount > 1 ? standardizeColumns : standardizeRows,
          [x.data, length, innerCount],
          agreement,
        ),
      ],
    };
  });
}

/** Normally distributed, with a standard deviation like a language model's. */
function createLogits(vocabularySize: number): Data {
  const random = createRandom();
  const drawNormal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return tensor(
    Float32Array.from({ length: vocabularySize }, () => 3 * drawNormal()),
    { shape: [1, vocabularySize] },
  );
}

function createSampleLogitsCase(vocabularySize: number, filters: { topK?: number; topP?: number }): BenchmarkCase {
  const name = ['sampleLogits', formatTensor('float32', [1, vocabularySize]), ...Object.entries(filters).flat()].join(
    ' ',
  );
  return defineCase(name, 'prePostProcessing', () => {
    const x = createLogits(vocabularySize);
    const options = { ...filters, random: 0.37 };
    const { topK: k = vocabularySize, topP = 1, random } = options;
    const baselines: (Baseline | Promise<Baseline>)[] = [
      createLoopBaseline(sampleToken, [x.data as Float32Array, new Float64Array(vocabularySize), k, topP, random]),
    ];
    if (k < vocabularySize) {
      // ONNX Runtime only selects the k best logits.
      const node = { op: 'TopK', inputs: [x], constants: [cast([k], { dtype: 'int64' })], outputs: 2 };
      baselines.push(createOrtBaseline(node, { expected: topK(x, { k }).values.data }));
    }
    return {
      inputs: [x],
      takesOut: false,
      run: ([input]) => sampleLogits(input, options),
      getValues: ({ token }) => [token],
      baselines,
    };
  });
}

export default [
  createSoftmaxCase(false, [1, 64], { kind: 'small' }),
  createSoftmaxCase(false, [1, 151_936]),
  createSoftmaxCase(false, [4096, 2]),
  createSoftmaxCase(false, [4096, 10]),
  createSoftmaxCase(false, [12, 197, 197]),
  createSoftmaxCase(false, [1, 21, 128, 128], { axis: 1 }),
  createSoftmaxCase(true, [1500, 32]),
  createSoftmaxCase(true, [1, 51_865]),
  createSoftmaxCase(true, [64, 1000], { dtype: 'float64' }),
  createSigmoidCase([1, 80], { kind: 'small' }),
  createSigmoidCase([300, 80]),
  createSigmoidCase([1, 1, 640, 640]),
  createStandardizeCase([1, 160_000]),
  createStandardizeCase([128, 1001]),
  createStandardizeCase([2000, 20]),
  createStandardizeCase([998, 80], { axis: 0 }),
  createArgMaxCase([1, 1000], { kind: 'small' }),
  createArgMaxCase([1, 151_936]),
  createArgMaxCase([10_000, 10]),
  createArgMaxCase([1500, 32]),
  createArgMaxCase([1, 21, 512, 512], { axis: 1 }),
  createArgMaxCase([1, 257, 257, 21], { dtype: 'uint8' }),
  createTopKCase([1, 1000], 5, { kind: 'small' }),
  createTopKCase([4096, 10], 3),
  createTopKCase([1, 151_936], 50),
  createTopKCase([1, 24_000], 300),
  createTopKCase([1, 50_257], 50_257),
  createTopKCase([32, 1001], 5, { dtype: 'uint8' }),
  createSampleLogitsCase(151_936, { topK: 50 }),
  createSampleLogitsCase(151_936, { topP: 0.9 }),
  createSampleLogitsCase(32_000, { topK: 40, topP: 0.95 }),
  createSampleLogitsCase(50_257, {}),
];
