// Runs clang-tidy on the C++ files whose paths match the argument, a regular expression, or on all of them.
import { execFile, execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { exitWithError, listFiles, ROOT } from './shell.ts';
import { ensureCondaPrefix, getHighwayIncludeDirectory, PACKAGES, resolveEmscripten } from './toolchain.ts';

// Every file is parsed as Emscripten would compile it, the tests too, so that one set of flags serves.
const { directory, env } = resolveEmscripten();
const targetFlags = execFileSync(join(directory, 'em++'), ['--cflags', '-msimd128'], { env, encoding: 'utf8' });
const flags = [
  ...targetFlags.trim().split(/\s+/),
  ...['-std=c++23', '-Icpp', '-DHWY_HEADER_ONLY', '-DHWY_COMPILE_ONLY_STATIC', '-DTENSORLANE_MODULE_REGION_BYTES=0'],
  ...['-isystem', getHighwayIncludeDirectory(), '-isystem', join(ensureCondaPrefix(PACKAGES.googleTest), 'include')],
];

const pattern = new RegExp(process.argv[2] ?? '');
const pendingFiles = listFiles('cpp/**/*.cc').filter((file) => pattern.test(file));
let failureCount = 0;

async function processQueue(): Promise<void> {
  for (let file = pendingFiles.pop(); file; file = pendingFiles.pop()) {
    await promisify(execFile)('clang-tidy-22', ['--quiet', file, '--', ...flags], { cwd: ROOT }).catch((error) => {
      console.error(error.stdout || error.message);
      failureCount++;
    });
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, processQueue));
if (failureCount > 0) exitWithError(`clang-tidy failed on ${failureCount} files`);
