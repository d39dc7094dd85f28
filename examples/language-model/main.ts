// node main.ts LOGITS.json CORPUS_DIRECTORY
import { readFileSync } from 'node:fs';
import { parseArpa } from 'tensorlane';
import { computeWordErrorRate, runTrials } from './evaluation.ts';
import { formatTrigramModel, readSentences } from './trigram-model.ts';

const [logitsPath, corpusDirectory] = process.argv.slice(2);
if (!corpusDirectory) {
  console.error('usage: node main.ts LOGITS.json CORPUS_DIRECTORY');
  process.exit(2);
}

const languageModel = parseArpa(formatTrigramModel(readSentences(corpusDirectory)));
const { reference, trials } = runTrials(JSON.parse(readFileSync(logitsPath, 'utf8')), languageModel, 20);
console.log(`n-grams by order: ${languageModel.ngramCounts.join(', ')}\nwithout noise: ${reference}`);
for (const [label, key] of [
  ['without the model', 'withoutModel'],
  ['with the model', 'withModel'],
] as const) {
  const texts = trials.map((trial) => trial[key]);
  console.log(`${label}, word error rate ${(100 * computeWordErrorRate(reference, texts)).toFixed(1)}%: ${texts[0]}`);
}
