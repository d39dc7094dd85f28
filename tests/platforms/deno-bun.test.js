import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { listFiles, ROOT } from '../../tools/shell.ts';
import { EXPECTED } from './support/expected.js';
import { getOutput, TEMPORARY_DIRECTORY } from './support/project.js';

// Their npm packages have one optional dependency per platform, which contains the executable.
const findExecutable = (pattern) => join(ROOT, listFiles(`tests/platforms/node_modules/${pattern}`)[0]);
const RUNTIMES = {
  Deno: [findExecutable('@deno/*/deno'), 'run', '--allow-read', '--no-lock'],
  Bun: [findExecutable('@oven/*/bin/bun'), 'run', '--no-install'],
};
const env = {
  ...process.env,
  DENO_DIR: join(TEMPORARY_DIRECTORY, 'deno'),
  DENO_NO_UPDATE_CHECK: '1',
  DO_NOT_TRACK: '1',
};

for (const [runtime, [executable, ...args]] of Object.entries(RUNTIMES)) {
  for (const script of ['import.mjs', 'require.cjs']) {
    test(`${runtime} runs ${script}`, () => {
      assert.deepEqual(JSON.parse(getOutput(executable, [...args, `node/${script}`], { env })), EXPECTED);
    });
  }
}
