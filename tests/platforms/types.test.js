import assert from 'node:assert/strict';
import { copyFileSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../../tools/shell.ts';
import { getOutput, PACKAGE_DIRECTORY, PLATFORMS_DIRECTORY, PROJECT_DIRECTORY } from './support/project.js';

const TYPES_DIRECTORY = join(PROJECT_DIRECTORY, 'types');
const COMPILERS = {
  "the project's TypeScript": join(ROOT, 'node_modules/typescript/bin/tsc'),
  'the oldest TypeScript supported': join(PLATFORMS_DIRECTORY, 'node_modules/typescript-oldest/bin/tsc'),
};
const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  skipLibCheck: false,
  noEmit: true,
  target: 'es2022',
  typeRoots: [join(PLATFORMS_DIRECTORY, 'node_modules/@types')],
  paths: { 'onnxruntime-common': [join(PLATFORMS_DIRECTORY, 'node_modules/onnxruntime-common/dist/esm/index.d.ts')] },
};
const NODE = { module: 'node16', lib: ['es2022'], types: ['node'] };
const CONSUMERS = {
  'a web app': [['results.ts', 'web.ts'], { module: 'preserve', lib: ['es2022', 'dom'], types: [] }],
  'Node by import, with no DOM types': [['results.mts'], NODE],
  'Node by require, with no DOM types': [['results.cts'], NODE],
};

for (const copy of ['results.mts', 'results.cts'])
  copyFileSync(join(TYPES_DIRECTORY, 'results.ts'), join(TYPES_DIRECTORY, copy));

for (const [compiler, tsc] of Object.entries(COMPILERS)) {
  for (const [consumer, [files, options]] of Object.entries(CONSUMERS)) {
    test(`${compiler}: ${consumer}`, () => {
      // Node 26's own types need a newer TypeScript than the oldest.
      const types = tsc.includes('oldest') ? [] : options.types;
      const settings = { files, compilerOptions: { ...STRICT, ...options, types } };
      writeFileSync(join(TYPES_DIRECTORY, 'tsconfig.json'), JSON.stringify(settings));
      getOutput(process.execPath, [tsc, '-p', TYPES_DIRECTORY]);
    });
  }
}

test('every optional property accepts undefined', () => {
  const lines = globSync(join(PACKAGE_DIRECTORY, 'dist/**/*.d.ts')).flatMap((file) =>
    readFileSync(file, 'utf8').split('\n'),
  );
  const optionalProperties = lines.filter((line) => /^\s+(readonly )?\w+\?: .*;$/.test(line));
  assert.ok(optionalProperties.length > 100);
  assert.deepEqual(
    optionalProperties.filter((line) => !/undefined|unknown|never/.test(line)),
    [],
  );
});
