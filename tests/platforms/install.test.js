// A temporary repository of the working tree, used on a machine that has Node and git and nothing to compile with.
import assert from 'node:assert/strict';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { findOnPath, ROOT } from '../../tools/shell.ts';
import { EXPECTED } from './support/expected.js';
import {
  getOutput,
  PLATFORMS_DIRECTORY,
  PROJECT_DIRECTORY,
  spawnProgram,
  TARBALL,
  TEMPORARY_DIRECTORY,
} from './support/project.js';

const REPOSITORY = join(TEMPORARY_DIRECTORY, 'repository');
const PROGRAMS = join(TEMPORARY_DIRECTORY, 'programs');
const USED_BY_GIT = ['basename', 'sed', 'uname'];
const env = {
  ...process.env,
  PATH: PROGRAMS,
  TENSORLANE_CACHE: join(TEMPORARY_DIRECTORY, 'no-toolchain'),
  TENSORLANE_EMCC: undefined,
  TENSORLANE_HIGHWAY: undefined,
  npm_config_prefer_offline: 'true',
};

before(() => {
  mkdirSync(PROGRAMS);
  for (const name of ['node', 'npm', 'sh', 'git', ...USED_BY_GIT]) symlinkSync(findOnPath(name), join(PROGRAMS, name));

  const files = getOutput('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  for (const file of files.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(REPOSITORY, file));
  }
  const settings = ['user.name=test', 'user.email=', 'commit.gpgSign=false'].flatMap((setting) => ['-c', setting]);
  for (const command of [['init'], ['add', '.'], ['commit', '-m', 'The working tree']]) {
    getOutput('git', [...settings, ...command], { cwd: REPOSITORY });
  }
});

for (const version of [11, 12]) {
  const npm = join(PLATFORMS_DIRECTORY, `node_modules/npm-${version}/bin/npm-cli.js`);
  // The README's two install commands.
  const sources = { 'a tarball': [TARBALL], git: ['--allow-git=root', `git+${pathToFileURL(REPOSITORY)}`] };
  for (const [source, args] of Object.entries(sources)) {
    test(`npm ${version} installs from ${source}`, () => {
      const cwd = mkdtempSync(join(TEMPORARY_DIRECTORY, 'user-'));
      for (const path of ['node', 'calls.mjs', 'calls.cjs']) {
        cpSync(join(PROJECT_DIRECTORY, path), join(cwd, path), { recursive: true });
      }
      writeFileSync(join(cwd, 'package.json'), '{ "private": true }\n');
      // The package's own `prepare` script must find the same version.
      rmSync(join(PROGRAMS, 'npm'));
      symlinkSync(npm, join(PROGRAMS, 'npm'));
      getOutput('npm', ['install', ...args], { cwd, env });
      for (const script of ['node/import.mjs', 'node/require.cjs']) {
        assert.deepEqual(JSON.parse(getOutput('node', [script], { cwd, env })), EXPECTED);
      }
    });
  }
}

test('in a new clone `npm test` works, and after a change to the C++ it says what to install', () => {
  const cwd = join(TEMPORARY_DIRECTORY, 'clone');
  getOutput('git', ['clone', REPOSITORY, cwd]);
  getOutput('npm', ['test', '--', 'tests/contract/inputs'], { cwd, env });

  appendFileSync(join(cwd, 'cpp/core/dims.cc'), '// A change.\n');
  const { status, stderr } = spawnProgram('npm', ['test', '--silent'], { cwd, env });
  assert.notEqual(status, 0);
  assert.match(stderr, /^Building the C\+\+ needs .*micromamba.*TENSORLANE_EMCC.*highway\.h\.\n$/s);
});
