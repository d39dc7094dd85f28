import { parseIntegerTensor } from '../../inputs/integers.js';
import { ctcModule } from '../../prebuilt/ctc.js';
import type { StoredTensor } from '../../runtime/call.js';
import { runOne } from '../../runtime/run.js';
import type { Alphabet } from './alphabet.js';
import type { CtcHypothesis } from './hypothesis.js';
import type { OptionCache } from './option-cache.js';
import { Transcript } from './transcript.js';

const OP = 'align';

function alignIds(alphabet: Alphabet, x: StoredTensor, ids: StoredTensor): CtcHypothesis {
  const tensor = runOne(OP, ctcModule, [x, ids], (native) => native.ctcAlign(alphabet.native));
  const [{ text, logProb, tokens, words }] = new Transcript(alphabet, tensor).createResults(OP, false);
  return { text, logProb, tokens, words };
}

/** One frame per token, and a blank between repeats. */
function countRequiredFrames(ids: readonly number[]): number {
  return ids.reduce((count, id, i) => count + (id === ids[i - 1] ? 2 : 1), 0);
}

export function alignText(cache: OptionCache, x: StoredTensor, text: unknown): CtcHypothesis {
  const { alphabet } = cache;
  if (typeof text !== 'string') return alignIds(alphabet, x, parseIntegerTensor(OP, 'ids', text));
  const frameCount = x.shape[x.shape.length - 2];
  return cache
    .getTokenizer()
    .findSpellings(OP, 'text', text)
    .sort((a, b) => countRequiredFrames(a) - countRequiredFrames(b))
    .filter((ids, index) => index === 0 || countRequiredFrames(ids) <= frameCount)
    .map((ids) => alignIds(alphabet, x, { dtype: 'int32', shape: [ids.length], data: new Int32Array(ids) }))
    .reduce((best, hypothesis) => (hypothesis.logProb > best.logProb ? hypothesis : best));
}
