// Reference implementations of the CTC decoder. A frame is an array of log-probabilities, and a token is { id, start, end, prob }.
import { createCtcDecoder, tensor } from 'tensorlane';

const { abs, exp, log1p, max, min } = Math;

const INPUTS = ['logits', 'logProbs', 'probs'];

const logAddExp = (a, b) => (min(a, b) === -Infinity ? max(a, b) : max(a, b) + log1p(exp(-abs(a - b))));

/** A decoder and a float64 input of a random kind, with the frames that they stand for. `getLogit` shapes them. */
export function createRandomModel(random, entries, length, getLogit = () => 4 * random.nextFloat()) {
  const blankIndex = random.nextInt(0, entries.length);
  const vocabulary = entries.toSpliced(blankIndex, 0, '');
  const input = random.pickOne(INPUTS);
  const frames = Array.from({ length }, (_, t) => {
    const logits = vocabulary.map((_, id) => getLogit(t, id, blankIndex));
    const sum = logits.reduce(logAddExp);
    return logits.map((logit) => logit - sum);
  });
  const convert = { logits: (value) => value + 7, logProbs: (value) => value, probs: (value) => exp(value) }[input];
  const x = tensor(frames.flat().map(convert), { shape: [length, vocabulary.length] });
  return { vocabulary, blankIndex, frames, x, decoder: createCtcDecoder({ vocabulary, blankIndex, input }) };
}

export function sliceFrames({ dtype, shape: [, classCount], data }, start, end) {
  return { dtype, shape: [end - start, classCount], data: data.subarray(start * classCount, end * classCount) };
}

/** The hypothesis of one path, which has a class for each frame. */
export function createPathHypothesis({ vocabulary, blankIndex, frames }, path) {
  const tokens = [];
  let logProb = 0;
  path.forEach((id, t) => {
    logProb += frames[t][id];
    if (id === blankIndex) return;
    if (id !== path[t - 1]) tokens.push({ id, text: vocabulary[id], start: t, end: t, prob: 0 });
    tokens.at(-1).end = t + 1;
    tokens.at(-1).prob = max(tokens.at(-1).prob, exp(frames[t][id]));
  });
  const text = tokens.map((token) => token.text).join('');
  return { text: text.replace(/^ +| +$/g, ''), logProb, tokens };
}

/** Every sequence of classes, with the sum of its paths and the best of them, by enumerating all paths. */
export function enumeratePrefixes(model) {
  const paths = model.frames.reduce((all, frame) => all.flatMap((path) => frame.map((_, id) => [...path, id])), [[]]);
  const prefixes = new Map();
  for (const path of paths) {
    const hypothesis = createPathHypothesis(model, path);
    const key = hypothesis.tokens.map(({ id }) => id).join();
    const { sum, best } = prefixes.get(key) ?? { sum: -Infinity, best: hypothesis };
    prefixes.set(key, {
      sum: logAddExp(sum, hypothesis.logProb),
      best: hypothesis.logProb > best.logProb ? hypothesis : best,
    });
  }
  return [...prefixes.values()];
}

/** The characters that lie in a hotword. Both boundaries of the text count as spaces. */
export function countMatchedCharacters(text, hotwords) {
  const characters = [...` ${text} `];
  let matchEnd = 0;
  return characters.filter((_, start) => {
    const rest = characters.slice(start).join('');
    for (const hotword of hotwords) if (rest.startsWith(hotword)) matchEnd = max(matchEnd, start + [...hotword].length);
    return start < matchEnd;
  }).length;
}

export const joinTokens = (tokens) => tokens.map(({ text }) => text).join('');

export function removeDuplicateTexts(hypotheses) {
  const texts = new Set();
  return hypotheses.filter(({ text }) => !texts.has(text) && texts.add(text));
}

/** One frame per id: `probability` for that id, and the rest shared equally by the other classes. */
export function createPeakedFrames(ids, classCount, probability = 0.998) {
  const otherProbability = (1 - probability) / (classCount - 1);
  return ids.map((peakId) =>
    Array.from({ length: classCount }, (_, id) => (id === peakId ? probability : otherProbability)),
  );
}

/** Prefix beam search with a map of whole prefixes. `scoreIds(ids, isFinal)` adds to the rank. Returns distinct texts. */
export function referenceBeamSearch(model, { beamWidth, minTokenLogProb = -10, allow }, scoreIds = () => 0) {
  const { vocabulary, blankIndex, frames } = model;
  const impossible = { sum: -Infinity, score: -Infinity };
  const getLogProb = ({ blank, token }) => logAddExp(blank.sum, token.sum);
  const sortByScore = (prefixes, isFinal) => {
    for (const prefix of prefixes) prefix.rank = getLogProb(prefix) + scoreIds(prefix.ids, isFinal);
    return prefixes.sort((a, b) => b.rank - a.rank);
  };
  let beam = [{ ids: [], blank: { sum: 0, score: 0, path: [] }, token: impossible }];
  for (const frame of frames) {
    const allowed = [...frame.keys()].filter((id) => !allow || id === blankIndex || allow.includes(vocabulary[id]));
    const threshold = min(minTokenLogProb, max(...allowed.map((id) => frame[id])));
    const next = new Map();
    const addAlignments = (ids, source, id) => {
      if (source.sum + frame[id] === -Infinity) return;
      const prefix = next.get(ids.join()) ?? { ids, blank: impossible, token: impossible };
      const ending = id === blankIndex ? 'blank' : 'token';
      const score = source.score + frame[id];
      const best = score > prefix[ending].score ? { score, path: [...source.path, id] } : prefix[ending];
      prefix[ending] = { ...best, sum: logAddExp(prefix[ending].sum, source.sum + frame[id]) };
      next.set(ids.join(), prefix);
    };
    for (const id of allowed.filter((id) => frame[id] >= threshold)) {
      for (const { ids, blank, token } of beam) {
        addAlignments(id === blankIndex ? ids : [...ids, id], blank, id);
        addAlignments(id === blankIndex || id === ids.at(-1) ? ids : [...ids, id], token, id);
      }
    }
    beam = sortByScore([...next.values()], false).slice(0, beamWidth);
  }
  const hypotheses = sortByScore(beam, true).map((prefix) => {
    const { path } = prefix.token.score > prefix.blank.score ? prefix.token : prefix.blank;
    return { ...createPathHypothesis(model, path), logProb: getLogProb(prefix), score: prefix.rank };
  });
  return removeDuplicateTexts(hypotheses);
}

/** Viterbi over the whole trellis. */
export function referenceAlign(model, ids) {
  const states = [model.blankIndex, ...ids.flatMap((id) => [id, model.blankIndex])];
  let scores = Float64Array.from(states, (_, s) => (s === 0 ? 0 : -Infinity));
  const moves = model.frames.map((frame) => {
    const previousScores = scores;
    scores = new Float64Array(states.length);
    return new Uint8Array(states.length).map((_, s) => {
      let move = previousScores[s - 1] > previousScores[s] ? 1 : 0;
      if (states[s] !== states[s - 2] && previousScores[s - 2] > previousScores[s - move]) move = 2;
      scores[s] = previousScores[s - move] + frame[states[s]];
      return move;
    });
  });
  let state = states.length - (scores.at(-2) >= scores.at(-1) ? 2 : 1);
  const path = [];
  for (let t = moves.length - 1; t >= 0; state -= moves[t--][state]) path.push(states[state]);
  return createPathHypothesis(model, path.reverse());
}

/** Asserts that two lists of hypotheses are equal up to rounding. */
export function expectHypotheses(actual, expected, tolerance = 1e-9) {
  const formatExactFields = ({ text, tokens }) =>
    `${text}|${tokens.map((token) => [token.id, token.text, token.start, token.end]).join(' ')}`;
  expect(actual.map(formatExactFields)).toEqual(expected.map(formatExactFields));
  const listNumbers = (list) => list.flatMap(({ logProb, tokens }) => [logProb, ...tokens.map(({ prob }) => prob)]);
  const expectedNumbers = listNumbers(expected);
  const isClose = (value, i) =>
    value === expectedNumbers[i] || abs(value - expectedNumbers[i]) <= tolerance * max(1, abs(value));
  if (!listNumbers(actual).every(isClose)) expect(listNumbers(actual)).toEqual(expectedNumbers);
}

export const listHypotheses = (result) => [result, ...result.alternatives];
