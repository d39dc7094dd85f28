import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { getOutput, PACKAGE_DIRECTORY, PLATFORMS_DIRECTORY, PROJECT_DIRECTORY, TARBALL } from './support/project.js';

const getToolPath = (name) => join(PLATFORMS_DIRECTORY, 'node_modules/.bin', name);

test('the tarball holds the build and the notices, and brings no dependency', () => {
  assert.deepEqual(readdirSync(PACKAGE_DIRECTORY).sort(), ['LICENSE', 'NOTICE', 'README.md', 'dist', 'package.json']);
  const packages = readdirSync(join(PROJECT_DIRECTORY, 'node_modules')).filter((name) => !name.startsWith('.'));
  assert.deepEqual(packages, ['tensorlane']);
});

test('publint has nothing to say', () => {
  assert.match(getOutput(getToolPath('publint'), ['run', TARBALL, '--strict']), /All good/);
});

test('arethetypeswrong finds no problem', () => {
  assert.match(getOutput(getToolPath('attw'), [TARBALL]), /No problems found/);
});
