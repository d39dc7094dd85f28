import { sampleLogits, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { computeSum } from '../../support/lines.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, FLOAT_DTYPES } from '../../support/random.js';
import { referenceOrder } from '../../support/ranking.js';
import { getValues } from '../../support/values.js';

const { exp, min } = Math;

/** Each token's probability, by sorting. */
function referenceDistribution(
  logits,
  { temperature, topK = Infinity, topP = 1, minP = 0, repetitionPenalty, history, suppress },
) {
  const adjusted = logits.map((logit, id) => {
    if (suppress.includes(id)) return -Infinity;
    if (!history.includes(id)) return logit;
    return logit > 0 ? logit / repetitionPenalty : logit * repetitionPenalty;
  });
  const order = referenceOrder(adjusted);
  const minLogit = adjusted[order[min(topK, order.length) - 1]];
  const weights = adjusted.map((logit) => (logit >= minLogit ? exp((logit - adjusted[order[0]]) / temperature) : 0));
  const target = topP < 1 ? topP * computeSum(weights) : Infinity;
  let cumulative = 0;
  for (const id of order) {
    const isKept = cumulative < target && weights[id] >= minP;
    cumulative += weights[id];
    if (!isKept) weights[id] = 0;
  }
  const total = computeSum(weights);
  return weights.map((weight) => weight / total);
}

/** The distinct tokens that evenly spaced random numbers draw. */
const drawTokens = (logits, options) => [
  ...new Set(Array.from({ length: 100 }, (_, i) => sampleLogits(logits, { ...options, random: i / 100 }).token)),
];

describe('sampleLogits', () => {
  test.each(FLOAT_DTYPES)('matches the reference on %s', (dtype) => {
    checkProperty(50, (random) => {
      const vocabularySize = random.nextInt(4, random.pickOne([20, 300, 1100, 1100, 17_000]));
      const x = random.tensor(dtype, [1, random.nextInt(1, 2), vocabularySize], { spread: random.pickOne([2, 12]) });
      const drawIds = (count) => Array.from({ length: count }, () => random.nextInt(0, vocabularySize - 1));
      const options = {
        temperature: random.pickOne([1, 0.6, 5]),
        topK: random.pickOne([undefined, 1, 7, 500]),
        topP: random.pickOne([undefined, 0.3137, 0.9013]),
        minP: random.pickOne([undefined, 0.05]),
        repetitionPenalty: random.pickOne([1, 2]),
        history: drawIds(random.nextInt(0, 6)),
        suppress: drawIds(random.nextInt(0, 3)),
        random: random.nextFloat(),
      };
      const { token, prob } = runOnEveryMemoryKind([x], (input) => sampleLogits(input, options));
      const expected = referenceDistribution(getValues(x).slice(-vocabularySize), options);
      const cumulative = computeSum(expected.slice(0, token));
      expect(prob / expected[token]).toBeCloseTo(1, 4);
      expect(cumulative).toBeLessThan(options.random + 1e-6);
      expect(cumulative + prob).toBeGreaterThan(options.random - 1e-6);
    });
  });

  test('draws the lowest id whose cumulative probability exceeds the random number', () => {
    const logits = Float32Array.of(-Infinity, 1, 1, 1, 1, -Infinity);
    const tokens = [0, 0.2499, 0.25, 0.75, 1 - 2 ** -53].map((random) => sampleLogits(logits, { random }).token);
    expect(tokens).toEqual([1, 1, 2, 4, 4]);
  });

  test('returns the lowest best id at temperature 0', () => {
    expect(sampleLogits([9, 3, 5, 5], { temperature: 0, suppress: [0], topK: 3 })).toEqual({ token: 2, prob: 1 });
  });

  test('keeps ties in topK, and the lowest tied ids in topP', () => {
    expect(drawTokens([1, 0, 2, 1], { topK: 2 })).toEqual([0, 2, 3]);
    expect(drawTokens([0, 0, 0, 0], { topP: 0.5 })).toEqual([0, 1]);
    expect(drawTokens([0, 3, 3], { topP: 0 })).toEqual([1]);
    expect(drawTokens([0, 3, 3], { minP: 1 })).toEqual([1, 2]);
  });

  test('ranks by logit at extreme temperatures', () => {
    const logits = Float32Array.of(1, -Infinity, 3, 2);
    expect(drawTokens(logits, { temperature: 1e300, topP: 0.5 })).toEqual([2, 3]);
    expect(drawTokens(logits, { temperature: 1e-300 })).toEqual([2]);
  });

  test('shares the probability among logits of Infinity', () => {
    expect(sampleLogits([5, Infinity, Infinity], { random: 0.6 })).toEqual({ token: 2, prob: 0.5 });
  });

  test('penalizes a repeated id once, from an int64 tensor too', () => {
    const history = tensor([[0n, 0n, 1n]]);
    expect(sampleLogits([4, 4, 2, 2], { history, repetitionPenalty: 2, random: 0 })).toEqual({ token: 0, prob: 0.25 });
  });

  test('calls a random function once, and uses Math.random by default', () => {
    let callCount = 0;
    expect(sampleLogits([0, 0], { random: () => 0.9 + callCount++ }).token).toBe(1);
    expect(callCount).toBe(1);
    expect(new Set(Array.from({ length: 100 }, () => sampleLogits([0, 0]).token)).size).toBe(2);
  });

  test.each([
    [[0, Number.NaN, 1], { topK: 1 }, RangeError, /must not contain NaN, received NaN for token 1/],
    [[0, -Infinity], { suppress: [0] }, RangeError, /logits must leave a token/],
    [[-Infinity, -Infinity], { topK: 1 }, RangeError, /logits must leave a token/],
    [[], {}, RangeError, /logits must not be empty/],
    [[[0], [1]], {}, RangeError, /logits must have shape \[V\], \[1, V\] or \[1, T, V\], received \[2, 1\]/],
    [[0], { temperature: -1 }, RangeError, /temperature must be finite and at least 0, received -1/],
    [[0], { topK: 0 }, RangeError, /topK must be at least 1, received 0/],
    [[0], { topP: 1.5 }, RangeError, /topP must be from 0 to 1/],
    [[0], { minP: Number.NaN }, RangeError, /minP must be from 0 to 1/],
    [[0], { repetitionPenalty: 0 }, RangeError, /repetitionPenalty must be positive/],
    [[0], { history: [0, 1] }, RangeError, /history\[1\] must be a token id from 0 to 0, received 1/],
    [[0], { suppress: [-1] }, RangeError, /suppress\[0\] must be a token id/],
    [[0], { history: [0.5] }, TypeError, /history\[0\] must be an integer/],
    [[0], { random: () => 1 }, RangeError, /random must be at least 0 and below 1, received 1/],
    [[0], { random: '0' }, TypeError, /random must be a number or a function/],
  ])('rejects %j with %j', (logits, options, ErrorClass, pattern) => {
    expectError(() => sampleLogits(logits, options), ErrorClass, /^sampleLogits: /, pattern);
  });
});
