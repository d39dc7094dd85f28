import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { readPage } from './page-reader.ts';

const IMAGE_DIRECTORY = resolve(import.meta.dirname, 'images');

const readLines = (name: string): string[] =>
  readFileSync(resolve(IMAGE_DIRECTORY, name), 'utf8').trim().split(/\r?\n/);
const readImageText = (path: string): Promise<string[]> => readPage(PNG.sync.read(readFileSync(path)));
const runMain = (...args: string[]) =>
  spawnSync(process.execPath, ['main.ts', ...args], { cwd: import.meta.dirname, encoding: 'utf8' });

for (const [name, expected] of Object.entries({
  'page.png': readLines('page.txt'),
  'page-tilted.png': readLines('page.txt'),
  'page-upside-down.png': readLines('page.txt'),
  'receipt.png': readLines('receipt.txt'),
  'two-lines.png': ['Invoice 20481', 'Total due 97.50'],
  'loose-line.png': ['Invoice 20481 due 12 March'],
  'short-line.png': ['123'],
  'wide-margins.png': ['555-0100'],
})) {
  test(`reads ${name}`, async () => assert.deepEqual(await readImageText(resolve(IMAGE_DIRECTORY, name)), expected));
}

test('reads nothing on a blank page', async () => {
  assert.deepEqual(await readPage({ data: new Uint8Array(50 * 40).fill(255), width: 50, height: 40 }), []);
});

test('the program prints the text', () => {
  const { status, stdout, stderr } = runMain('images/line.png');
  assert.equal(status, 0, stderr);
  assert.equal(stdout, 'Tensors in, 42 words out!\n');
});

test('the program reports a file that is not a PNG', () => {
  const { status, stderr } = runMain('images/page.txt');
  assert.equal(status, 1);
  assert.match(stderr, /cannot read images\/page\.txt as a PNG file/);
});
