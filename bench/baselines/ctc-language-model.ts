// An n-gram model and shallow fusion in plain JavaScript, for `createLoopBaseline`: each function stands alone.
import type { BasePrefix, PrefixFunctions } from './ctc-prefixes.js';

/** The log10 probability and back-off of each n-gram, by its words joined with spaces. */
export type NgramMap = Map<string, { prob: number; backoff: number }>;

/** For a valid file with tabs between its fields. */
export function parseArpaLoop(text: string): NgramMap {
  const ngrams: NgramMap = new Map();
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (text[start] !== '-') continue;
    const fields = text.slice(start, end).split('\t');
    ngrams.set(fields[1], { prob: Number(fields[0]), backoff: fields.length > 2 ? Number(fields[2]) : 0 });
  }
  return ngrams;
}

/** A trie of the 1-grams, by class id. */
export interface WordTrie {
  children: (WordTrie | undefined)[];
  word: string | undefined;
}

export function buildWordTrie(ngrams: NgramMap, vocabulary: string[]): WordTrie {
  const root: WordTrie = { children: [], word: undefined };
  for (const word of ngrams.keys()) {
    if (/[ <]/.test(word)) continue;
    let node = root;
    for (const character of word) {
      const id = vocabulary.indexOf(character);
      node.children[id] ??= { children: [], word: undefined };
      node = node.children[id];
    }
    node.word = word;
  }
  return root;
}

/** The last two words, and the scores after them that have been looked up. */
interface Context {
  first: string;
  second: string;
  scores: Map<string, number>;
}

interface Prefix extends BasePrefix {
  children: (Prefix | undefined)[] | undefined;
  context: Context;
  /** Undefined once the current word is charged as unknown. */
  node: WordTrie | undefined;
  modelScore: number;
  score: number;
}

/**
 * Prefix beam search of logits with a trigram model and the library's default weights. Class 0 is the blank and class 1
 * the space. Prefixes form a trie, so each is scored by the model once. It validates nothing and keeps no alignments.
 */
export function fusedBeamLoop(
  x: Float32Array,
  vocabulary: string[],
  ngrams: NgramMap,
  trie: WordTrie,
  width: number,
  { logAddExp, visitPrefix, getText }: PrefixFunctions,
) {
  const classCount = vocabulary.length;
  const logZero = -Infinity;
  const scoreWord = ({ first, second, scores }: Context, word: string): number => {
    let score = scores.get(word);
    if (score !== undefined) return score;
    const log10Prob =
      ngrams.get(`${first} ${second} ${word}`)?.prob ??
      (ngrams.get(`${first} ${second}`)?.backoff ?? 0) +
        (ngrams.get(`${second} ${word}`)?.prob ??
          (ngrams.get(second)?.backoff ?? 0) + (ngrams.get(word)?.prob ?? -100));
    score = 0.5 * (log10Prob * Math.LN10 - (word === '<unk>' ? 23 : 0)) + (word === '</s>' ? 0 : 1.5);
    scores.set(word, score);
    return score;
  };
  const createPrefix = (parent: Prefix | undefined, id: number): Prefix => {
    let context = parent ? parent.context : { first: '', second: '<s>', scores: new Map() };
    let node = parent ? parent.node : trie;
    let modelScore = parent ? parent.modelScore : 0;
    if (id === 1 && node !== trie) {
      const word = node?.word ?? '<unk>';
      if (node) modelScore += scoreWord(context, word);
      context = { first: context.second, second: word, scores: new Map() };
      node = trie;
    } else if (id > 1 && node) {
      node = node.children[id];
      if (!node) modelScore += scoreWord(context, '<unk>');
    }
    return {
      parent,
      id,
      children: undefined,
      context,
      node,
      modelScore,
      blank: logZero,
      token: logZero,
      sum: logZero,
      score: logZero,
      nextBlank: logZero,
      nextToken: logZero,
      visitedOffset: -1,
    };
  };

  let beam = [createPrefix(undefined, 0)];
  beam[0].blank = beam[0].sum = 0;
  for (let offset = 0; offset < x.length; offset += classCount) {
    let max = logZero;
    let sumExp = 0;
    for (let id = 0; id < classCount; id++) if (x[offset + id] > max) max = x[offset + id];
    for (let id = 0; id < classCount; id++) sumExp += Math.exp(x[offset + id] - max);
    const normalizer = max + Math.log(sumExp);
    const next: Prefix[] = [];
    for (let id = 0; id < classCount; id++) {
      const logProb = x[offset + id] - normalizer;
      if (logProb < -10) continue;
      for (const prefix of beam) {
        if (id === 0) {
          visitPrefix(prefix, offset, next).nextBlank = prefix.sum + logProb;
          continue;
        }
        if (id === prefix.id)
          visitPrefix(prefix, offset, next).nextToken = logAddExp(prefix.nextToken, prefix.token + logProb);
        const sum = (id === prefix.id ? prefix.blank : prefix.sum) + logProb;
        if (sum === logZero) continue;
        prefix.children ??= new Array(classCount);
        prefix.children[id] ??= createPrefix(prefix, id);
        const child = visitPrefix(prefix.children[id] as Prefix, offset, next);
        child.nextToken = logAddExp(child.nextToken, sum);
      }
    }
    // An insertion sort of the best `width`: most prefixes fail its first comparison.
    beam = [];
    for (const prefix of next) {
      prefix.blank = prefix.nextBlank;
      prefix.token = prefix.nextToken;
      prefix.sum = logAddExp(prefix.blank, prefix.token);
      prefix.score = prefix.sum + prefix.modelScore;
      if (prefix.score === logZero || (beam.length === width && prefix.score <= beam[width - 1].score)) continue;
      let index = Math.min(beam.length, width - 1);
      for (; index > 0 && beam[index - 1].score < prefix.score; index--) beam[index] = beam[index - 1];
      beam[index] = prefix;
    }
  }
  for (const prefix of beam) {
    const { context, modelScore } = createPrefix(prefix, 1);
    prefix.score = prefix.sum + modelScore + scoreWord(context, '</s>');
  }
  const best = beam.reduce((a, b) => (b.score > a.score ? b : a));
  return { text: getText(best, vocabulary), logProb: best.sum };
}
