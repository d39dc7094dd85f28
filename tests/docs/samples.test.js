// Runs every `js` block of the manual. A line that ends in `; // => literal` must have that value.
import { readdirSync, readFileSync } from 'node:fs';
import * as library from 'tensorlane';

// The recipes call models, so they have a test of their own.
const PAGES = ['README.md', ...readdirSync('docs', { recursive: true }).map((file) => `docs/${file}`)].filter(
  (file) => file.endsWith('.md') && !file.includes('recipes'),
);
const AsyncFunction = (async () => {}).constructor;

const BLOCKS = PAGES.flatMap((page) => {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(/^```js\n(.*?)^```/gms)].map(({ 1: code, index }) => ({
    page,
    line: text.slice(0, index).split('\n').length,
    code,
  }));
});

/** `actual`, as the page would show it: typed arrays as plain ones, and numbers to the digits of `documented`. */
function roundAsDocumented(actual, documented) {
  if (typeof actual === 'number' && typeof documented === 'number' && Number.isFinite(documented)) {
    const [mantissa, exponent = 0] = `${documented}`.split('e');
    const tolerance = Number.isInteger(documented)
      ? 1e-6
      : 0.5001 * 10 ** (exponent - (mantissa.split('.')[1]?.length ?? 0));
    return Math.abs(actual - documented) <= tolerance ? documented : actual;
  }
  if (typeof actual !== 'object' || actual === null) return actual;
  if ('length' in actual) return Array.from(actual, (value, i) => roundAsDocumented(value, documented?.[i]));
  return Object.fromEntries(
    Object.entries(actual).map(([key, value]) => [key, roundAsDocumented(value, documented?.[key])]),
  );
}

test.each(BLOCKS)('the sample at $page:$line', async ({ code }) => {
  const body = code
    .replace(/^import (\{[^}]*\}) from 'tensorlane';/m, 'const $1 = library;')
    .replace(/^(\s*)(\S.*); \/\/ => (.*)$/gm, '$1check($2, $3);');
  expect(body).not.toContain('// =>');
  await new AsyncFunction('library', 'check', body)(library, (actual, documented) =>
    expect(roundAsDocumented(actual, documented)).toEqual(documented),
  );
});

test('the reference names every export', () => {
  const reference = PAGES.filter((page) => page.includes('reference'))
    .map((page) => readFileSync(page, 'utf8'))
    .join('\n');
  const names = [...Object.keys(library), ...Object.keys(library.outputShape).map((name) => `outputShape.${name}`)];
  expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(reference))).toEqual([]);
});
