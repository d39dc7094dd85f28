// CTC in plain JavaScript, for `createLoopBaseline`: each function stands alone. Class 0 is the blank.
import type { BasePrefix, PrefixFunctions } from './ctc-prefixes.js';

type Scores = Float32Array | Float64Array;

/** Each frame's best class, which is all that the baselines of greedy decoding are asked for. */
export function argMaxLoop(x: Scores, classCount: number): Int32Array {
  const path = new Int32Array(x.length / classCount);
  for (let t = 0, offset = 0; t < path.length; t++, offset += classCount) {
    let best = offset;
    let max = x[offset];
    for (let i = offset + 1, end = offset + classCount; i < end; i++) {
      if (x[i] > max) {
        max = x[i];
        best = i;
      }
    }
    path[t] = best - offset;
  }
  return path;
}

/** The best path's text, log-probability and tokens. */
export function bestPathLoop(x: Scores, vocabulary: string[], isLogits: boolean) {
  const classCount = vocabulary.length;
  const tokens: { id: number; text: string; start: number; end: number; prob: number }[] = [];
  let text = '';
  let logProb = 0;
  for (let t = 0, offset = 0, previous = 0; offset < x.length; t++, offset += classCount) {
    let id = 0;
    let prob = x[offset];
    for (let c = 1; c < classCount; c++) {
      if (x[offset + c] > prob) {
        prob = x[offset + c];
        id = c;
      }
    }
    if (isLogits) {
      let sum = 0;
      for (let c = 0; c < classCount; c++) sum += Math.exp(x[offset + c] - prob);
      prob = 1 / sum;
    }
    logProb += Math.log(prob);
    if (id !== 0 && id === previous) {
      const token = tokens[tokens.length - 1];
      token.end = t + 1;
      token.prob = Math.max(token.prob, prob);
    } else if (id !== 0) {
      tokens.push({ id, text: vocabulary[id], start: t, end: t + 1, prob });
      text += vocabulary[id];
    }
    previous = id;
  }
  return { text: text.trim(), logProb, tokens };
}

interface Prefix extends BasePrefix {
  children: Map<number, Prefix> | undefined;
}

/**
 * Prefix beam search on a trie, with the library's pruning: one pass finds a frame's candidates, and only those take a
 * logarithm. It checks nothing and keeps no alignments.
 */
export function beamLoop(
  x: Scores,
  vocabulary: string[],
  isLogits: boolean,
  width: number,
  { logAddExp, visitPrefix, getText }: PrefixFunctions,
) {
  const classCount = vocabulary.length;
  const logZero = -Infinity;
  const createPrefix = (parent: Prefix | undefined, id: number): Prefix => ({
    parent,
    id,
    children: undefined,
    blank: logZero,
    token: logZero,
    sum: logZero,
    nextBlank: logZero,
    nextToken: logZero,
    visitedOffset: -1,
  });
  const ids = new Int32Array(classCount);
  let beam = [createPrefix(undefined, 0)];
  beam[0].blank = beam[0].sum = 0;
  for (let offset = 0; offset < x.length; offset += classCount) {
    let normalizer = 0;
    if (isLogits) {
      let max = logZero;
      for (let c = 0; c < classCount; c++) if (x[offset + c] > max) max = x[offset + c];
      for (let c = 0; c < classCount; c++) normalizer += Math.exp(x[offset + c] - max);
      normalizer = max + Math.log(normalizer);
    }
    // Below 22,000 classes, the best one is always above this.
    const threshold = isLogits ? normalizer - 10 : Math.exp(-10);
    let count = 0;
    for (let c = 0; c < classCount; c++) if (x[offset + c] >= threshold) ids[count++] = c;
    const next: Prefix[] = [];
    for (let i = 0; i < count; i++) {
      const id = ids[i];
      const logProb = isLogits ? x[offset + id] - normalizer : Math.log(x[offset + id]);
      for (const prefix of beam) {
        if (id === 0) {
          visitPrefix(prefix, offset, next).nextBlank = prefix.sum + logProb;
          continue;
        }
        if (id === prefix.id)
          visitPrefix(prefix, offset, next).nextToken = logAddExp(prefix.nextToken, prefix.token + logProb);
        const sum = (id === prefix.id ? prefix.blank : prefix.sum) + logProb;
        if (sum === logZero) continue;
        prefix.children ??= new Map();
        let child = prefix.children.get(id);
        if (!child) {
          child = createPrefix(prefix, id);
          prefix.children.set(id, child);
        }
        visitPrefix(child, offset, next).nextToken = logAddExp(child.nextToken, sum);
      }
    }
    // An insertion sort of the best `width`: most prefixes fail its first comparison.
    beam = [];
    for (const prefix of next) {
      prefix.blank = prefix.nextBlank;
      prefix.token = prefix.nextToken;
      prefix.sum = logAddExp(prefix.blank, prefix.token);
      if (beam.length === width && prefix.sum <= beam[width - 1].sum) continue;
      let index = Math.min(beam.length, width - 1);
      for (; index > 0 && beam[index - 1].sum < prefix.sum; index--) beam[index] = beam[index - 1];
      beam[index] = prefix;
    }
  }
  return { text: getText(beam[0], vocabulary), logProb: beam[0].sum };
}

/** Viterbi alignment of logits, with one byte per back pointer. */
export function alignLoop(x: Scores, vocabulary: string[], ids: number[]) {
  const classCount = vocabulary.length;
  const frameCount = x.length / classCount;
  const count = 2 * ids.length + 1;
  const states = new Int32Array(count);
  for (let j = 0; j < ids.length; j++) states[2 * j + 1] = ids[j];
  const moves = new Uint8Array(frameCount * count);
  let previousScores = new Float64Array(count + 2).fill(-Infinity);
  let scores = previousScores.slice();
  previousScores[2] = 0;
  let normalizer = 0;
  for (let t = 0, offset = 0; t < frameCount; t++, offset += classCount) {
    let max = -Infinity;
    let sum = 0;
    for (let c = 0; c < classCount; c++) if (x[offset + c] > max) max = x[offset + c];
    for (let c = 0; c < classCount; c++) sum += Math.exp(x[offset + c] - max);
    normalizer += max + Math.log(sum);
    for (let s = Math.max(0, count - 2 * (frameCount - t)), end = Math.min(count, 2 * t + 2); s < end; s++) {
      let move = previousScores[s + 1] > previousScores[s + 2] ? 1 : 0;
      if (s > 2 && states[s] !== states[s - 2] && previousScores[s] > previousScores[s + 2 - move]) move = 2;
      scores[s + 2] = previousScores[s + 2 - move] + x[offset + states[s]];
      moves[t * count + s] = move;
    }
    [previousScores, scores] = [scores, previousScores];
  }
  let state = previousScores[count] >= previousScores[count + 1] ? count - 2 : count - 1;
  const logProb = previousScores[state + 2] - normalizer;
  const path = new Int32Array(frameCount);
  for (let t = frameCount - 1; t >= 0; state -= moves[t-- * count + state]) path[t] = states[state];
  return { text: ids.map((id) => vocabulary[id]).join(''), logProb, path };
}
