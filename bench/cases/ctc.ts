import { cast, createCtcDecoder, ctcGreedyDecode, type FloatDType, type LanguageModel, parseArpa } from 'tensorlane';
import { buildWordTrie, fusedBeamLoop, parseArpaLoop } from '../baselines/ctc-language-model.js';
import { alignLoop, argMaxLoop, beamLoop, bestPathLoop } from '../baselines/ctc-loops.js';
import { createPrefixFunctions } from '../baselines/ctc-prefixes.js';
import { createLoopBaseline } from '../baselines/javascript.js';
import { createOrtBaseline } from '../baselines/ort.js';
import { createTfjsBaseline, tf } from '../baselines/tfjs.js';
import { type BenchmarkCase, type Data, defineCase, formatTensor, type Kind } from '../harness/case.js';
import { createRandomTensor } from '../harness/data.js';
import {
  createCorpus,
  createNoisySpeech,
  createPeakedLogits,
  formatArpa,
  type Recording,
  recognizeLine,
} from './ctc-inputs.js';

function createGreedyCase(dtype: FloatDType, shape: number[], kind: Kind = 'core'): BenchmarkCase {
  return defineCase(`ctcGreedyDecode ${formatTensor(dtype, shape)}`, kind, () => {
    const x = createRandomTensor(dtype, shape);
    const scores = cast(x, { dtype: dtype === 'float64' ? dtype : 'float32' }).data;
    const expected = argMaxLoop(scores, shape[2]);
    const attributes = { axis: 2, keepdims: 0 };
    return {
      inputs: [x],
      takesOut: false,
      run: ([logits]) => ctcGreedyDecode(logits),
      getValues: ({ classes }) => classes.data,
      baselines: [
        ...(dtype === 'float64' ? [] : [createOrtBaseline({ op: 'ArgMax', inputs: [x], attributes }, { expected })]),
        ...(dtype === 'float32' ? [createTfjsBaseline([x], (logits) => tf.argMax(logits, 2), { expected })] : []),
        ...(dtype === 'float16' ? [] : [createLoopBaseline(argMaxLoop, [scores, shape[2]], { expected })]),
      ],
    };
  });
}

interface RecordingSource {
  name: string;
  kind: Kind;
  load(): Recording | Promise<Recording>;
}

const REAL_OUTPUT: RecordingSource = { name: "a real recognizer's output", kind: 'core', load: recognizeLine };
const FIVE_TIMES = { ratio: 5, baseline: 'JavaScript' };

function definePeakedSource(frameCount: number, classCount: number): RecordingSource {
  return {
    name: `logits ${frameCount}×${classCount}`,
    kind: frameCount * classCount < 4096 ? 'small' : 'core',
    load: () => createPeakedLogits(frameCount, classCount),
  };
}

const getValues = ({ text, logProb }: { text: string; logProb: number }) => [text, logProb];
const CHECK = { getValues, tolerance: 1e-4 };

function createDecoder({ vocabulary, input }: Recording) {
  return createCtcDecoder({ vocabulary, blankIndex: 0, input });
}

function createSearchBaseline({ x, vocabulary, input }: Recording, beamWidth: number) {
  return beamWidth === 1
    ? createLoopBaseline(bestPathLoop, [x.data, vocabulary, input === 'logits'], CHECK)
    : createLoopBaseline(beamLoop, [x.data, vocabulary, input === 'logits', beamWidth, createPrefixFunctions()], CHECK);
}

function createDecodeCase(source: RecordingSource, beamWidth: number, target?: BenchmarkCase['target']): BenchmarkCase {
  const prepare = async () => {
    const recording = await source.load();
    const decoder = createDecoder(recording);
    return {
      inputs: [recording.x],
      takesOut: false,
      run: ([frames]: Data[]) => decoder.decode(frames, { beamWidth }),
      getValues,
      baselines: [createSearchBaseline(recording, beamWidth)],
    };
  };
  const search = beamWidth === 1 ? 'best path' : `beam ${beamWidth}`;
  return defineCase(`ctcDecoder.decode, ${search} on ${source.name}`, source.kind, prepare, target);
}

function createFusionCase(beamWidth: number, target?: BenchmarkCase['target']): BenchmarkCase {
  const prepare = () => {
    const corpus = createCorpus(50_000);
    const text = formatArpa(corpus);
    const recording = createNoisySpeech(corpus.slice(0, 25));
    const { x, vocabulary } = recording;
    const decoder = createDecoder(recording);
    const options = { beamWidth, languageModel: parseArpa(text) };
    const ngrams = parseArpaLoop(text);
    const trie = buildWordTrie(ngrams, vocabulary);
    return {
      inputs: [x],
      takesOut: false,
      run: ([frames]: Data[]) => decoder.decode(frames, options),
      getValues,
      baselines: [
        createLoopBaseline(
          fusedBeamLoop,
          [x.data, vocabulary, ngrams, trie, beamWidth, createPrefixFunctions()],
          CHECK,
        ),
      ],
    };
  };
  return defineCase(`ctcDecoder.decode, beam ${beamWidth} with a trigram model`, 'core', prepare, target);
}

function createArpaCase(corpusLength: number): BenchmarkCase {
  const prepare = () => {
    const text = formatArpa(createCorpus(corpusLength));
    return {
      inputs: [],
      takesOut: false,
      run: () => parseArpa(text),
      getValues: ({ ngramCounts }: LanguageModel) => [ngramCounts.reduce((sum, count) => sum + count)],
      baselines: [createLoopBaseline(parseArpaLoop, [text], { getValues: ({ size }) => [size] })],
    };
  };
  return defineCase(`parseArpa, trigrams of ${corpusLength} words`, 'prePostProcessing', prepare, FIVE_TIMES);
}

/** The baseline gets all frames at once, and reports one result where the stream reports one per chunk. */
function createStreamCase(
  frameCount: number,
  classCount: number,
  chunkLength: number,
  beamWidth: number,
): BenchmarkCase {
  const name = `ctcDecoder.stream, beam ${beamWidth} on logits ${frameCount}×${classCount} in chunks of ${chunkLength}`;
  return defineCase(name, 'core', () => {
    const recording = createPeakedLogits(frameCount, classCount);
    const decoder = createDecoder(recording);
    const run = ([{ data }]: Data[]) => {
      const stream = decoder.stream({ beamWidth });
      const pushChunk = (t: number) =>
        stream.push({
          shape: [chunkLength, classCount],
          data: data.subarray(t * classCount, (t + chunkLength) * classCount),
        });
      for (let t = 0; t < frameCount - chunkLength; t += chunkLength) pushChunk(t);
      return pushChunk(frameCount - chunkLength);
    };
    return {
      inputs: [recording.x],
      takesOut: false,
      run,
      getValues,
      baselines: [createSearchBaseline(recording, beamWidth)],
    };
  });
}

/** The text is the best path's, without every twentieth token. */
function createAlignCase(frameCount: number, classCount: number): BenchmarkCase {
  return defineCase(`ctcDecoder.align, logits ${frameCount}×${classCount}`, 'core', () => {
    const recording = createPeakedLogits(frameCount, classCount);
    const { x, vocabulary } = recording;
    const decoder = createDecoder(recording);
    const ids = decoder.decode(x).tokens.flatMap(({ id }, i) => (i % 20 === 10 ? [] : id));
    return {
      inputs: [x],
      takesOut: false,
      run: ([logits]) => decoder.align(logits, ids),
      getValues,
      baselines: [createLoopBaseline(alignLoop, [x.data, vocabulary, ids], CHECK)],
    };
  });
}

export default [
  createGreedyCase('float32', [1, 26, 37], 'small'),
  createGreedyCase('float32', [1, 500, 29]),
  createGreedyCase('float32', [64, 400, 5]),
  createGreedyCase('float32', [1, 750, 1025]),
  createGreedyCase('float32', [16, 40, 6625]),
  createGreedyCase('float16', [8, 1500, 32]),
  createDecodeCase(REAL_OUTPUT, 1),
  createDecodeCase(definePeakedSource(500, 32), 1),
  createDecodeCase(REAL_OUTPUT, 10, FIVE_TIMES),
  createDecodeCase(definePeakedSource(26, 37), 5),
  createDecodeCase(definePeakedSource(500, 32), 10),
  createDecodeCase(definePeakedSource(500, 32), 100),
  createDecodeCase(definePeakedSource(750, 1025), 10),
  createFusionCase(100, FIVE_TIMES),
  createArpaCase(20_000),
  createArpaCase(100_000),
  createStreamCase(3000, 32, 50, 10),
  createStreamCase(3000, 32, 10, 10),
  createStreamCase(800, 500, 16, 4),
  createAlignCase(170, 29),
  createAlignCase(750, 1025),
  createAlignCase(6000, 32),
] as BenchmarkCase[];
