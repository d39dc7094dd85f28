import { createCtcDecoder, type LanguageModel } from 'tensorlane';

const NOISE_DEVIATION = 4;
const BEAM_WIDTH = 100;

/** The transcriptions of one noisy copy of the logits. */
export interface Trial {
  withoutModel: string;
  withModel: string;
}

const decoder = createCtcDecoder({
  vocabulary: [..." abcdefghijklmnopqrstuvwxyz'", ''],
  blankIndex: -1,
  input: 'logits',
});

/** Seeded standard normal values, by the Box-Muller transform. */
function createGaussianSource(seed: number): () => number {
  let state = seed;
  const nextUniform = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state + 0.5) / 2 ** 32;
  };
  return () => Math.sqrt(-2 * Math.log(nextUniform())) * Math.cos(2 * Math.PI * nextUniform());
}

/** Decodes `trialCount` noisy copies of `logits`. The reference is the best path without noise. */
export function runTrials(logits: number[][], languageModel: LanguageModel, trialCount: number) {
  const nextGaussian = createGaussianSource(1);
  const trials = Array.from({ length: trialCount }, (): Trial => {
    const noisy = logits.map((frame) => frame.map((logit) => logit + NOISE_DEVIATION * nextGaussian()));
    return {
      withoutModel: decoder.decode(noisy, { beamWidth: BEAM_WIDTH }).text,
      withModel: decoder.decode(noisy, { beamWidth: BEAM_WIDTH, languageModel }).text,
    };
  });
  return { reference: decoder.decode(logits).text, trials };
}

/** The mean word-level edit distance from `reference`, as a fraction of its word count. */
export function computeWordErrorRate(reference: string, texts: readonly string[]): number {
  const expected = reference.split(/ +/);
  let errorCount = 0;
  for (const text of texts) {
    let row = Array.from({ length: expected.length + 1 }, (_, j) => j);
    for (const word of text.split(/ +/)) {
      const previous = row;
      row = [previous[0] + 1];
      expected.forEach((expectedWord, j) => {
        row.push(Math.min(previous[j] + (word === expectedWord ? 0 : 1), previous[j + 1] + 1, row[j] + 1));
      });
    }
    errorCount += row[expected.length];
  }
  return errorCount / (texts.length * expected.length);
}
