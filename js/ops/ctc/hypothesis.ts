import type { Alphabet } from './alphabet.js';

/** One class of a decoded text, and its frames. */
export interface CtcToken {
  /** Its class. */
  id: number;
  /** Its entry in the vocabulary. */
  text: string;
  /** Its first frame. */
  start: number;
  /** The frame after its last. */
  end: number;
  /** Its highest probability in those frames. */
  prob: number;
}

/** The tokens between two spaces. */
export interface CtcWord {
  /** Its text, which has no space. */
  text: string;
  /** The `start` of its first token. */
  start: number;
  /** The `end` of its last token. */
  end: number;
  /** The mean of its tokens' `prob`. */
  prob: number;
}

/** One transcription of the frames. */
export interface CtcHypothesis {
  /** The tokens' texts, joined, without leading and trailing ASCII spaces. */
  text: string;
  /** The natural logarithm of its probability, without language model scores and hotword bonuses. */
  logProb: number;
  /** With a `languageModel`: `logProb` plus those scores and bonuses, by which hypotheses are ranked. */
  score?: number | undefined;
  /** Its tokens, in frame order. */
  tokens: CtcToken[];
  /** Its words, in frame order. */
  words: CtcWord[];
}

/** The best hypothesis. */
export interface CtcResult extends CtcHypothesis {
  /** Up to `nBest` − 1 further hypotheses with distinct texts, best first. */
  alternatives: CtcHypothesis[];
}

const SPACE = 32;

export function trimLeadingSpaces(text: string): string {
  let start = 0;
  while (start < text.length && text.charCodeAt(start) === SPACE) start++;
  return text.slice(start);
}

export function trimTrailingSpaces(text: string): string {
  let end = text.length;
  while (end > 0 && text.charCodeAt(end - 1) === SPACE) end--;
  return text.slice(0, end);
}

/** A token belongs to each word that it contributes a character to. `joinedPieces` is the tokens' untrimmed text. */
function groupWords(alphabet: Alphabet, tokens: readonly CtcToken[], joinedPieces: string): CtcWord[] {
  const { pieces } = alphabet;
  const words: CtcWord[] = [];
  let index = 0;
  let tokenEnd = 0;
  for (let wordStart = 0, wordEnd = 0; wordStart < joinedPieces.length; wordStart = wordEnd + 1) {
    wordEnd = joinedPieces.indexOf(' ', wordStart);
    if (wordEnd < 0) wordEnd = joinedPieces.length;
    if (wordEnd === wordStart) continue;
    while (tokenEnd <= wordStart) tokenEnd += pieces[tokens[index++].id].length;
    const { start, prob } = tokens[index - 1];
    let probSum = prob;
    let tokenCount = 1;
    while (tokenEnd < wordEnd) {
      const token = tokens[index++];
      const { length } = pieces[token.id];
      if (length === 0) continue;
      tokenEnd += length;
      probSum += token.prob;
      tokenCount++;
    }
    const text = alphabet.reorderText(alphabet.decodePieces(joinedPieces.slice(wordStart, wordEnd)));
    words.push({ text, start, end: tokens[index - 1].end, prob: probSum / tokenCount });
  }
  return words;
}

export function createHypothesis(alphabet: Alphabet, tokens: CtcToken[], logProb: number): CtcHypothesis {
  const { pieces } = alphabet;
  let joinedPieces = '';
  for (let i = 0; i < tokens.length; i++) joinedPieces += pieces[tokens[i].id];
  const words = groupWords(alphabet, tokens, joinedPieces);
  const text = alphabet.reorderText(alphabet.decodePieces(trimLeadingSpaces(trimTrailingSpaces(joinedPieces))));
  return { text, logProb, tokens, words };
}
