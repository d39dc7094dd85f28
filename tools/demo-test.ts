// Tests the built demo in Chromium and Firefox. With an argument, it runs only the test files whose names contain it.
import { exitWithError, listFiles, runProgram } from './shell.ts';

const pattern = `web-demo/test/*${process.argv[2] ?? ''}*.test.ts`;
const files = listFiles(pattern);
if (files.length === 0) exitWithError(`No test file matches ${pattern}`);
runProgram(process.execPath, ['--test', '--test-concurrency=1', '--test-reporter=spec', ...files]);
