import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parseArpa } from 'tensorlane';
import { computeWordErrorRate, runTrials } from './evaluation.ts';
import { formatTrigramModel, readSentences } from './trigram-model.ts';

const LOGITS_URL = new URL('../../../shared/data/libri-logits.json', import.meta.url);
const CORPUS_DIRECTORY = '/usr/share/games/fortunes';
const skip = !(existsSync(LOGITS_URL) && existsSync(CORPUS_DIRECTORY)) && 'needs libri-logits.json and fortunes';

test('the estimated model prefers a sentence of its corpus', () => {
  const model = parseArpa(formatTrigramModel([['good', 'morning']]));
  assert.ok(model.scoreWords(['good', 'morning']) > model.scoreWords(['morning', 'good']));
});

test('a trigram model cuts the word error rate on noisy logits to under a third', { skip }, (context) => {
  const model = parseArpa(formatTrigramModel(readSentences(CORPUS_DIRECTORY)));
  const { reference, trials } = runTrials(JSON.parse(readFileSync(LOGITS_URL, 'utf8')), model, 20);
  const [withoutModel, withModel] = (['withoutModel', 'withModel'] as const).map((key) =>
    computeWordErrorRate(
      reference,
      trials.map((trial) => trial[key]),
    ),
  );
  context.diagnostic(`word error rate: ${withoutModel} without the model, ${withModel} with it`);
  assert.ok(withModel < withoutModel / 3);
});
