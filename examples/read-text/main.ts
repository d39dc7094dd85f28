// Prints the text of a PNG page in reading order: node main.ts page.png
import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { readPage } from './page-reader.ts';

function exitWithError(message: string): never {
  console.error(`read-text: ${message}`);
  process.exit(1);
}

function readPng(path: string): PNG {
  try {
    return PNG.sync.read(readFileSync(path));
  } catch (error) {
    return exitWithError(`cannot read ${path} as a PNG file: ${(error as Error).message}`);
  }
}

const paths = process.argv.slice(2);
if (paths.length !== 1) exitWithError(`expected 1 argument, the path of a PNG file, received ${paths.length}`);
for (const text of await readPage(readPng(paths[0]))) console.log(text);
