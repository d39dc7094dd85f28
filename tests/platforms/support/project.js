// The directory that run.js made, and programs run in it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../../../tools/shell.ts';

export const PLATFORMS_DIRECTORY = join(ROOT, 'tests/platforms');
export const TEMPORARY_DIRECTORY =
  process.env.TENSORLANE_TEMPORARY_DIRECTORY ?? assert.fail('Run these tests with `npm run test:platforms`.');
export const TARBALL = join(TEMPORARY_DIRECTORY, 'tensorlane.tgz');
/** A copy of project/, with the tarball installed. */
export const PROJECT_DIRECTORY = join(TEMPORARY_DIRECTORY, 'project');
export const PACKAGE_DIRECTORY = join(PROJECT_DIRECTORY, 'node_modules/tensorlane');

/** Runs a program, by default in the project. */
export function spawnProgram(program, args, options) {
  return spawnSync(program, args, { cwd: PROJECT_DIRECTORY, encoding: 'utf8', timeout: 180_000, ...options });
}

/** Runs a program that must succeed, and returns what it printed. */
export function getOutput(program, args, options) {
  const { status, error, stdout, stderr } = spawnProgram(program, args, options);
  assert.equal(status, 0, `${program} ${args.join(' ')}\n${error ?? ''}${stdout}${stderr}`);
  return stdout;
}

/** Runs Node in the project, and returns the JSON that it printed. */
export const getNodeReport = (...args) => JSON.parse(getOutput(process.execPath, args));
