// Estimates a small language model. For a large corpus, use KenLM's lmplz.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ORDER = 3;
const DISCOUNT = 0.75;

/** The lower-case sentences of the text files in `directory`. Files with an extension are skipped. */
export function readSentences(directory: string): string[][] {
  return readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.includes('.'))
    .flatMap(({ name }) =>
      readFileSync(join(directory, name), 'utf8')
        .toLowerCase()
        .split(/[.!?%]/),
    )
    .map((sentence) => sentence.match(/[a-z]+(?:'[a-z]+)?/g) ?? [])
    .filter((words) => words.length > 0);
}

function incrementCount(counts: Map<string, number>, key: string, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

/** A trigram model with interpolated absolute discounting, as the text of an ARPA file. */
export function formatTrigramModel(sentences: readonly string[][]): string {
  const countsByOrder = Array.from({ length: ORDER }, () => new Map<string, number>());
  countsByOrder[0].set('<unk>', 1);
  for (const sentence of sentences) {
    const words = ['<s>', ...sentence, '</s>'];
    countsByOrder.forEach((counts, k) => {
      for (let i = 0; i + k < words.length; i++) incrementCount(counts, words.slice(i, i + k + 1).join(' '));
    });
  }

  const getContext = (ngram: string): string => ngram.slice(0, Math.max(0, ngram.lastIndexOf(' ')));
  const totals = new Map<string, number>();
  const discounts = new Map<string, number>();
  for (const [ngram, count] of countsByOrder.flatMap((counts) => [...counts])) {
    incrementCount(totals, getContext(ngram), count);
    incrementCount(discounts, getContext(ngram), DISCOUNT);
  }
  const getBackoff = (context: string): number => (discounts.get(context) ?? 1) / (totals.get(context) ?? 1);

  const probs = new Map<string, number>();
  const sections = countsByOrder.map((counts, k) => {
    const lines = Array.from(counts, ([ngram, count]) => {
      const context = getContext(ngram);
      const lowerProb = k === 0 ? 1 / counts.size : (probs.get(ngram.slice(ngram.indexOf(' ') + 1)) as number);
      const prob = (count - DISCOUNT) / (totals.get(context) as number) + getBackoff(context) * lowerProb;
      if (k + 1 === ORDER) return `${Math.log10(prob).toFixed(6)}\t${ngram}`;
      probs.set(ngram, prob);
      return `${Math.log10(prob).toFixed(6)}\t${ngram}\t${Math.log10(getBackoff(ngram)).toFixed(6)}`;
    });
    return `\\${k + 1}-grams:\n${lines.join('\n')}\n\n`;
  });
  const header = countsByOrder.map((counts, k) => `ngram ${k + 1}=${counts.size}\n`).join('');
  return `\\data\\\n${header}\n${sections.join('')}\\end\\\n`;
}
