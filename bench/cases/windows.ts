import {
  createWindowStream,
  type NumericDType,
  type PadOptions,
  pad,
  padBatch,
  slidingWindow,
  type TensorLike,
  tensor,
  transpose,
  unfold,
} from 'tensorlane';
import { createLoopBaseline } from '../baselines/javascript.js';
import { createOrtBaseline } from '../baselines/ort.js';
import { createTfjsBaseline, tf } from '../baselines/tfjs.js';
import {
  padBatchLoop,
  padLoop,
  padTokensLoop,
  streamLoop,
  stringWindowsLoop,
  toNumbers,
  transposeLoop,
  unfoldLoop,
} from '../baselines/windows-loops.js';
import { type BenchmarkCase, defineCase, formatTensor } from '../harness/case.js';
import { countElements, createRandomTensor } from '../harness/data.js';

function createSlidingCase(dtype: NumericDType, count: number, width: number, step = 1): BenchmarkCase {
  return defineCase(`slidingWindow ${formatTensor(dtype, [count])}, ${width}/${step}`, 'copy', () => {
    const x = createRandomTensor(dtype, [count]);
    return {
      inputs: [x],
      run: ([input], out) => slidingWindow(input, { width, step, out }),
      baselines: [createLoopBaseline(unfoldLoop, [toNumbers(x.data), [count, 1, width, step]])],
    };
  });
}

function createStringCase(count: number, width: number): BenchmarkCase {
  return defineCase(`slidingWindow ${formatTensor('string', [count])}, ${width}/1`, 'copy', () => {
    const words = Array.from({ length: count }, (_, i) => `word ${i}`);
    return {
      inputs: [],
      takesOut: false,
      run: () => slidingWindow(words, { width }),
      baselines: [createLoopBaseline(stringWindowsLoop, [words, width])],
    };
  });
}

function createUnfoldCase(
  dtype: NumericDType,
  shape: number[],
  axis: number,
  width: number,
  step: number,
): BenchmarkCase {
  return defineCase(`unfold ${formatTensor(dtype, shape)}, axis ${axis}, ${width}/${step}`, 'copy', () => {
    const x = createRandomTensor(dtype, shape);
    return {
      inputs: [x],
      run: ([input], out) => unfold(input, { axis, width, step, out }),
      baselines: [
        createLoopBaseline(unfoldLoop, [
          toNumbers(x.data),
          [shape[axis], countElements(shape.slice(axis + 1)), width, step],
        ]),
      ],
    };
  });
}

function createStreamCase(chunkCount: number, chunkLength: number, width: number, step: number): BenchmarkCase {
  return defineCase(
    `createWindowStream ${chunkCount} chunks of float32 ${chunkLength}, ${width}/${step}`,
    'copy',
    () => {
      const x = createRandomTensor('float32', [chunkCount * chunkLength]);
      return {
        inputs: [x],
        run: ([{ data }], out) => {
          const options = out && { out };
          const stream = createWindowStream({ width, step });
          for (let i = 0; i < chunkCount - 1; i++)
            stream.push(data.subarray(i * chunkLength, (i + 1) * chunkLength), options);
          return stream.push(data.subarray(-chunkLength), options);
        },
        baselines: [createLoopBaseline(streamLoop, [x.data, [chunkLength, width, step]])],
      };
    },
  );
}

/** Pads the last two axes by `[top, left, bottom, right]`. */
function createPadCase(
  dtype: NumericDType,
  shape: number[],
  sides: number[],
  mode: PadOptions['mode'],
  value = 0,
): BenchmarkCase {
  const kind = countElements(shape) < 4096 ? 'small' : 'copy';
  return defineCase(
    `pad ${formatTensor(dtype, shape)} by ${sides}, ${mode === 'constant' ? value : mode}`,
    kind,
    () => {
      const x = createRandomTensor(dtype, shape);
      const [top, left, bottom, right] = sides;
      const [height, width] = shape.slice(-2);
      const zeros = shape.slice(2).fill(0);
      const pads = [...zeros, top, left, ...zeros, bottom, right];
      const createIndexMap = (length: number, ...ends: number[]) =>
        pad(
          Int32Array.from({ length }, (_, i) => i),
          { pads: ends, mode, value: -1 },
        ).data;
      const constants = [tensor(pads, { dtype: 'int64' }), tensor([value], { dtype })];
      const pairs = shape.map((_, axis): [number, number] => [pads[axis], pads[shape.length + axis]]);
      const padInTfjs = (input: tf.Tensor) =>
        mode === 'reflect' ? tf.mirrorPad(input, pairs, mode) : tf.pad(input, pairs, value);
      return {
        inputs: [x],
        run: ([input], out) => pad(input, { pads, mode, value, out }),
        baselines: [
          createOrtBaseline({ op: 'Pad', inputs: [x], constants, attributes: { mode } }),
          ...(dtype === 'float32' && (mode === 'constant' || mode === 'reflect')
            ? [createTfjsBaseline([x], padInTfjs)]
            : []),
          createLoopBaseline(padLoop, [
            toNumbers(x.data),
            [height, width, left, value],
            createIndexMap(height, top, bottom),
            createIndexMap(width, left, right),
          ]),
        ],
      };
    },
  );
}

const getSequenceLength = (sequence: number, maxLength: number): number =>
  maxLength - ((sequence * 37) % (maxLength >> 1));

function createPadBatchCase(
  dtype: NumericDType,
  count: number,
  maxLength: number,
  ...itemShape: number[]
): BenchmarkCase {
  return defineCase(`padBatch ${formatTensor(dtype, [count, maxLength, ...itemShape])}`, 'copy', () => {
    const inputs = Array.from({ length: count }, (_, i) =>
      createRandomTensor(dtype, [getSequenceLength(i, maxLength), ...itemShape]),
    );
    const arrays = inputs.map(({ data }) => toNumbers(data));
    return {
      inputs,
      takesOut: false,
      // Like the loop, it takes bare typed arrays where they suffice.
      run: (sequences) => padBatch<TensorLike>(itemShape.length > 0 ? sequences : sequences.map(({ data }) => data)),
      getValues: ({ values }) => values.data,
      baselines: [
        createLoopBaseline(padBatchLoop, [arrays, countElements(itemShape)], { getValues: ({ values }) => values }),
      ],
    };
  });
}

function createTokensCase(count: number, maxLength: number): BenchmarkCase {
  return defineCase(`padBatch ${count} plain arrays of up to ${maxLength} to int64`, 'copy', () => {
    const lists = Array.from({ length: count }, (_, i) => [
      ...createRandomTensor('int32', [getSequenceLength(i, maxLength)]).data,
    ]);
    return {
      inputs: [],
      takesOut: false,
      run: () => padBatch(lists, { dtype: 'int64', maskDtype: 'int64' }),
      getValues: ({ values }) => values.data,
      baselines: [createLoopBaseline(padTokensLoop, [lists], { getValues: ({ values }) => values })],
    };
  });
}

function createTransposeCase(dtype: NumericDType, shape: number[], perm: number[]): BenchmarkCase {
  return defineCase(
    `transpose ${formatTensor(dtype, shape)} to ${perm}`,
    countElements(shape) < 4096 ? 'small' : 'copy',
    () => {
      const x = createRandomTensor(dtype, shape);
      const expandToRank4 = (getValue: (axis: number) => number) => [1, 1, ...perm.map(getValue)].slice(-4);
      const sizes = expandToRank4((axis) => shape[axis]);
      const strides = expandToRank4((axis) => countElements(shape.slice(axis + 1)));
      return {
        inputs: [x],
        run: ([input], out) => transpose(input, { perm, out }),
        baselines: [
          createOrtBaseline({ op: 'Transpose', inputs: [x], attributes: { perm } }),
          ...(dtype === 'float32' ? [createTfjsBaseline([x], (input) => tf.transpose(input, perm))] : []),
          createLoopBaseline(transposeLoop, [toNumbers(x.data), sizes, strides]),
        ],
      };
    },
  );
}

const TO_NHWC = [0, 2, 3, 1];
const TO_NCHW = [0, 3, 1, 2];

export default [
  createSlidingCase('float32', 100_000, 3),
  createSlidingCase('uint8', 100_000, 5),
  createSlidingCase('float32', 16_000, 64, 16),
  createSlidingCase('float32', 480_000, 400, 160),
  createSlidingCase('float32', 1_048_576, 2048, 512),
  createStringCase(10_000, 3),
  createUnfoldCase('float32', [32, 2000], 1, 5, 1),
  createUnfoldCase('float32', [1000, 80], 0, 7, 6),
  createUnfoldCase('uint8', [3, 224, 224], 1, 16, 16),
  createStreamCase(20, 4000, 400, 160),
  createStreamCase(200, 128, 1024, 256),
  createStreamCase(200, 160, 400, 160),
  createPadCase('float32', [8, 8], [1, 1, 1, 1], 'constant'),
  createPadCase('float32', [64, 14, 14], [1, 1, 1, 1], 'constant'),
  createPadCase('float32', [3, 224, 224], [3, 3, 3, 3], 'reflect'),
  createPadCase('float32', [3, 480, 640], [80, 0, 80, 0], 'constant', 0.5),
  createPadCase('float32', [3, 640, 600], [0, 20, 0, 20], 'constant'),
  createPadCase('uint8', [1080, 1920], [8, 8, 8, 8], 'edge'),
  createPadCase('float32', [2000, 2000], [48, 48, 48, 48], 'wrap'),
  createTokensCase(32, 128),
  createPadBatchCase('int32', 32, 128),
  createPadBatchCase('int32', 256, 512),
  createPadBatchCase('float32', 16, 1000, 80),
  createTransposeCase('float32', [8, 8], [1, 0]),
  createTransposeCase('float32', [1, 3, 224, 224], TO_NHWC),
  createTransposeCase('uint8', [1, 640, 640, 3], TO_NCHW),
  createTransposeCase('float32', [1, 84, 8400], [0, 2, 1]),
  createTransposeCase('float32', [1, 197, 12, 64], [0, 2, 1, 3]),
  createTransposeCase('float32', [2048, 2048], [1, 0]),
];
