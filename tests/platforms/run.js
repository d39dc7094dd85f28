// Packs the checkout, installs the tarball in a temporary project outside it, and runs this directory's tests on that.
// With names (`npm run test:platforms -- node types`), runs only those files.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installDependencies, ROOT, runProgram } from '../../tools/shell.ts';

const PLATFORMS_DIRECTORY = join(ROOT, 'tests/platforms');
const names = process.argv.slice(2);
const files = names.length > 0 ? names.map((name) => `${name}.test.js`) : readdirSync(PLATFORMS_DIRECTORY);

installDependencies('.');
installDependencies('tests/platforms');
const temporaryDirectory = mkdtempSync(join(tmpdir(), 'tensorlane-platforms-'));
process.on('exit', () => rmSync(temporaryDirectory, { recursive: true, force: true }));
process.env.TENSORLANE_TEMPORARY_DIRECTORY = temporaryDirectory;
// `npm run --silent` would also hide the errors of the tests' own npm commands.
delete process.env.npm_config_loglevel;

// Imported late, since it needs the dependencies and the directory above.
const { createProject } = await import('./support/create-project.js');
await createProject();
const tests = files.filter((file) => file.endsWith('.test.js'));
runProgram(process.execPath, ['--test', '--test-reporter=spec', ...tests], { cwd: PLATFORMS_DIRECTORY });
