import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../../tools/shell.ts';
import { EXPECTED } from './support/expected.js';
import { getNodeReport, getOutput, PROJECT_DIRECTORY, TEMPORARY_DIRECTORY } from './support/project.js';

for (const script of ['import.mjs', 'require.cjs', 'worker-thread.mjs']) {
  for (const flags of [[], ['--disallow-code-generation-from-strings']]) {
    test(['node', ...flags, script].join(' '), () => {
      assert.deepEqual(getNodeReport(...flags, `node/${script}`), EXPECTED);
    });
  }
}

test("a user's Jest, with no configuration", () => {
  getOutput(process.execPath, [
    join(ROOT, 'node_modules/jest/bin/jest.js'),
    '--cacheDirectory',
    join(TEMPORARY_DIRECTORY, 'jest'),
  ]);
  assert.deepEqual(JSON.parse(readFileSync(join(PROJECT_DIRECTORY, 'jest/results.json'), 'utf8')), EXPECTED);
});

test('neither importing nor calling changes a global or adds a listener', () => {
  assert.deepEqual(getNodeReport('node/side-effects.mjs'), { loading: [], calling: [] });
});
