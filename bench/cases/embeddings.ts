import { meanPool, normalize, packBits, searchVectors, type TypedArray, tensor, transpose } from 'tensorlane';
import { meanPoolRows, normalizeRows, packSigns, searchByScan } from '../baselines/embeddings-loops.js';
import { createLoopBaseline } from '../baselines/javascript.js';
import { createOrtBaseline } from '../baselines/ort.js';
import { createTfjsBaseline, tf } from '../baselines/tfjs.js';
import { type Baseline, type BenchmarkCase, type Data, defineCase, formatTensor, type Kind } from '../harness/case.js';
import { countElements, createRandomTensor } from '../harness/data.js';

const AGREEMENT = { tolerance: 1e-4 };

const getKind = (shape: number[]): Kind => (countElements(shape) < 4096 ? 'small' : 'prePostProcessing');

/** Each sequence but the first is padded. */
function createMeanPoolCase(shape: number[]): BenchmarkCase {
  return defineCase(`meanPool ${formatTensor('float32', shape)}`, getKind(shape), () => {
    const [sequenceCount, tokenCount, dimension] = shape;
    const x = createRandomTensor('float32', shape);
    const getLength = (sequence: number) => Math.ceil(tokenCount * (1 - sequence / (2 * sequenceCount)));
    const maskData = Int32Array.from(
      { length: sequenceCount * tokenCount },
      (_, i) => +(i % tokenCount < getLength(Math.floor(i / tokenCount))),
    );
    // The libraries multiply by a precomputed row of weights per sequence.
    const weights = tensor(
      Float32Array.from(maskData, (value, i) => value / getLength(Math.floor(i / tokenCount))),
      { shape: [sequenceCount, 1, tokenCount] },
    );
    return {
      inputs: [x, tensor(maskData, { shape: [sequenceCount, tokenCount] })],
      run: ([input, mask], out) => meanPool(input, { mask, out }),
      baselines: [
        createOrtBaseline({ op: 'MatMul', inputs: [weights, x] }, AGREEMENT),
        createTfjsBaseline([weights, x], (a, b) => tf.matMul(a, b), AGREEMENT),
        createLoopBaseline(meanPoolRows, [x.data, maskData, tokenCount, dimension], AGREEMENT),
      ],
    };
  });
}

function createNormalizeCase(shape: number[]): BenchmarkCase {
  return defineCase(`normalize ${formatTensor('float32', shape)}`, getKind(shape), () => {
    const x = createRandomTensor('float32', shape);
    return {
      inputs: [x],
      run: ([input], out) => normalize(input, { out }),
      baselines: [
        createOrtBaseline({ op: 'LpNormalization', inputs: [x] }, AGREEMENT),
        createTfjsBaseline([x], (input) => tf.div(input, tf.norm(input, 2, 1, true)), AGREEMENT),
        createLoopBaseline(normalizeRows, [x.data, shape[1]], AGREEMENT),
      ],
    };
  });
}

function createPackBitsCase(dtype: 'float32' | 'int8', shape: number[]): BenchmarkCase {
  return defineCase(`packBits ${formatTensor(dtype, shape)}`, getKind(shape), () => {
    const x = createRandomTensor(dtype, shape);
    return {
      inputs: [x],
      run: ([input], out) => packBits(input, { out }),
      baselines: [createLoopBaseline(packSigns, [x.data])],
    };
  });
}

/** ONNX Runtime holds a constant operand in its own memory, already packed, which is its zero-copy form. */
async function createOrtMatrixProduct(
  a: Data,
  b: Data,
  agreement: Pick<Baseline, 'expected' | 'tolerance'>,
): Promise<Baseline> {
  const options = { ...agreement, getValues: ([product]: TypedArray[]) => product.subarray(0, 1) };
  const copying = await createOrtBaseline({ op: 'MatMul', inputs: [a, b] }, options);
  const packed = await createOrtBaseline({ op: 'MatMul', inputs: [a], constants: [b] }, options);
  return { ...copying, runZeroCopy: packed.run, dispose: () => Promise.all([copying.dispose?.(), packed.dispose?.()]) };
}

/** The libraries compute only the matrix product, which is checked on its first element. */
function createMatrixProductBaselines(queries: Data, vectors: Data): Promise<Baseline>[] {
  const dimension = vectors.shape[1];
  const getFirstRow = ({ data }: Data) => tensor(data.subarray(0, dimension), { shape: [1, dimension] });
  const { scores } = searchVectors(getFirstRow(queries), getFirstRow(vectors), { k: 1, metric: 'dot' });
  const agreement = { ...AGREEMENT, expected: scores.data };
  return [
    createOrtMatrixProduct(queries, transpose(vectors), agreement),
    createTfjsBaseline([vectors, transpose(queries)], (a, b) => tf.matMul(a, b), {
      ...agreement,
      getValues: ([product]) => product.dataSync().subarray(0, 1),
    }),
  ];
}

function createSearchCase(
  dtype: 'float32' | 'int8' | 'uint8',
  shape: number[],
  queryCount: number,
  metric: 'cosine' | 'dot' | 'hamming',
): BenchmarkCase {
  const k = 10;
  const name = `searchVectors ${formatTensor(dtype, shape)} ${metric}${queryCount > 1 ? ` ${queryCount} queries` : ''}`;
  const prepare = () => {
    const vectors = createRandomTensor(dtype, shape);
    const queries = createRandomTensor(dtype, [queryCount, shape[1]], undefined, 2);
    const getLoopArray = ({ data }: Data) =>
      metric === 'hamming' ? new Int32Array(data.buffer) : (data as Float32Array | Int8Array);
    const loopDimension = metric === 'hamming' ? shape[1] / 4 : shape[1];
    return {
      inputs: [queries, vectors],
      takesOut: false,
      run: ([a, b]: Data[]) => searchVectors(a, b, { k, metric }),
      getValues: ({ scores }: ReturnType<typeof searchVectors>) => scores.data,
      baselines: [
        createLoopBaseline(searchByScan, [getLoopArray(queries), getLoopArray(vectors), loopDimension, k, metric], {
          ...AGREEMENT,
          getValues: ({ scores }) => scores,
        }),
        ...(dtype === 'float32' ? createMatrixProductBaselines(queries, vectors) : []),
      ],
    };
  };
  const target = dtype === 'float32' ? undefined : { ratio: 4, baseline: 'JavaScript' };
  return defineCase(name, 'prePostProcessing', prepare, target);
}

export default [
  createMeanPoolCase([1, 32, 384]),
  createMeanPoolCase([16, 128, 384]),
  createMeanPoolCase([1, 512, 1024]),
  createNormalizeCase([1, 384]),
  createNormalizeCase([32, 768]),
  createNormalizeCase([4096, 64]),
  createPackBitsCase('float32', [1, 1024]),
  createPackBitsCase('float32', [500, 384]),
  createPackBitsCase('int8', [200, 1024]),
  createSearchCase('float32', [10_000, 384], 1, 'cosine'),
  createSearchCase('float32', [1000, 768], 1, 'dot'),
  createSearchCase('float32', [5000, 384], 16, 'dot'),
  createSearchCase('int8', [20_000, 384], 1, 'dot'),
  createSearchCase('uint8', [100_000, 48], 1, 'hamming'),
  createSearchCase('uint8', [20_000, 128], 4, 'hamming'),
];
