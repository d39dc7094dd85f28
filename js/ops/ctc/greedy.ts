import { FLOAT_DTYPES } from '../../core/dtype.js';
import { parseBoolean, parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { Tensor, TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { ctcGreedyModule } from '../../prebuilt/ctc_greedy.js';
import { run } from '../../runtime/run.js';
import { parseSequenceLengths } from './sequence-lengths.js';

/** Options of {@link ctcGreedyDecode}. */
export interface CtcGreedyDecodeOptions {
  /** How many frames of each sequence to decode: N integers from 0 to T. Default: all T. */
  sequenceLengths?: TensorLike | undefined;
  /** The class of the blank, from the end if negative. Default: the last. */
  blankIndex?: number | undefined;
  /** Whether a run of one class counts once. Default true. */
  mergeRepeated?: boolean | undefined;
}

/** What {@link ctcGreedyDecode} returns. */
export interface CtcGreedyResult {
  /** `[N, T]`: each sequence's classes, padded with −1. */
  classes: Tensor<'int32'>;
  /** `[N]`: how many classes each sequence has. */
  lengths: Tensor<'int32'>;
}

const OPTIONS = ['sequenceLengths', 'blankIndex', 'mergeRepeated'] as const;

/**
 * The best class of each frame of float `[N, T, C]` scores, with repeats merged and then blanks dropped, as OpenVINO's
 * CTCGreedyDecoderSeqLen gives them. The lowest class wins a tie. A NaN in a decoded frame is a RangeError.
 *
 * @example
 * ctcGreedyDecode([[[9, 0, 0], [9, 0, 0], [0, 0, 9], [0, 9, 0]]]).classes.data; // Int32Array [0, 1, -1, -1]
 */
export function ctcGreedyDecode(logits: TensorLike, options?: CtcGreedyDecodeOptions): CtcGreedyResult {
  const op = 'ctcGreedyDecode';
  const input = parseTensor(op, 'logits', logits, FLOAT_DTYPES);
  const { sequenceLengths, blankIndex = -1, mergeRepeated = true } = parseOptions(op, options, OPTIONS);
  const blank = parseInt32(op, 'blankIndex', blankIndex);
  const merge = parseBoolean(op, 'mergeRepeated', mergeRepeated);
  const operands = [input, parseSequenceLengths(op, sequenceLengths)];
  const results = run(op, ctcGreedyModule, operands, (native) =>
    native.ctcGreedyDecode(blank, merge),
  ) as Tensor<'int32'>[];
  return { classes: results[0], lengths: results[1] };
}
