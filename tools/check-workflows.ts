// Checks the GitHub Actions workflows with actionlint.
import { join } from 'node:path';
import { listFiles, runProgram } from './shell.ts';
import { ensureCondaPrefix, PACKAGES } from './toolchain.ts';

runProgram(join(ensureCondaPrefix(PACKAGES.actionlint), 'bin/actionlint'), listFiles('.github/workflows/*.yml'));
