import { FLOAT_DTYPES } from '../../core/dtype.js';
import { createTypeError } from '../../core/errors.js';
import { parseInt32, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import { MAX_ELEMENTS, type TensorLike } from '../../core/tensor.js';
import { parseIntegerTensor } from '../../inputs/integers.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { samplingModule } from '../../prebuilt/sampling.js';
import { run } from '../../runtime/run.js';

/** Options of {@link sampleLogits}, in the order in which they apply. */
export interface SampleLogitsOptions {
  /** Divides the positive logits of the ids in `history`, and multiplies the negative ones. Default 1. */
  repetitionPenalty?: number | undefined;
  /** The token ids so far: an integer array or tensor. A repeated id is penalized once. */
  history?: TensorLike | undefined;
  /** Token ids that are never drawn: an integer array or tensor. */
  suppress?: TensorLike | undefined;
  /** Divides the logits. At 0 the best token is returned. Default 1. */
  temperature?: number | undefined;
  /** Keeps the `topK` best tokens and their ties. At least 1. */
  topK?: number | undefined;
  /** Keeps the fewest best tokens whose probabilities sum to at least `topP`, from 0 to 1. */
  topP?: number | undefined;
  /** Keeps the tokens with at least this fraction of the best token's probability, from 0 to 1. */
  minP?: number | undefined;
  /** A number in [0, 1), or a function that returns one and is called once. Default `Math.random`. */
  random?: number | (() => number) | undefined;
}

/** The result of {@link sampleLogits}. */
export interface SampledToken {
  /** The id of the drawn token. */
  token: number;
  /** Its probability after filtering and renormalization. */
  prob: number;
}

const OPTIONS = ['temperature', 'topK', 'topP', 'minP', 'repetitionPenalty', 'history', 'suppress', 'random'] as const;

function drawRandom(op: string, random: unknown): number {
  if (typeof random === 'function') return parseNumber(op, 'the result of random', random());
  if (typeof random !== 'number') throw createTypeError(op, 'random', 'a number or a function', random);
  return random;
}

/**
 * Draws a language model's next token from float logits `[V]`, `[1, V]` or `[1, T, V]` (the last step), with the
 * logits processors of Hugging Face transformers.
 *
 * @example
 * sampleLogits([2, 2, -5, 0], { topK: 2, random: 0.7 }); // { token: 1, prob: 0.5 }
 */
export function sampleLogits(logits: TensorLike, options?: SampleLogitsOptions): SampledToken {
  const op = 'sampleLogits';
  const input = parseTensor(op, 'logits', logits, FLOAT_DTYPES);
  const {
    temperature = 1,
    topK = MAX_ELEMENTS,
    topP = 1,
    minP = 0,
    repetitionPenalty = 1,
    history,
    suppress,
    random = Math.random,
  } = parseOptions(op, options, OPTIONS);
  const operands = [
    input,
    history === undefined ? undefined : parseIntegerTensor(op, 'history', history),
    suppress === undefined ? undefined : parseIntegerTensor(op, 'suppress', suppress),
  ];
  const samplingOptions = {
    temperature: parseNumber(op, 'temperature', temperature),
    topK: parseInt32(op, 'topK', topK),
    topP: parseNumber(op, 'topP', topP),
    minP: parseNumber(op, 'minP', minP),
    repetitionPenalty: parseNumber(op, 'repetitionPenalty', repetitionPenalty),
    random: drawRandom(op, random),
  };
  const { data } = run(op, samplingModule, operands, (native) => native.sampleLogits(samplingOptions))[0];
  return { token: (data[0] as number) | 0, prob: data[1] as number };
}
