// The package's own file, served as it is.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listFiles, ROOT } from '../../tools/shell.ts';
import { getChromiumReport } from './support/chromium.js';
import { bundleWithExternalLibrary, LIBRARY_URL } from './support/create-project.js';
import { EXPECTED } from './support/expected.js';
import { getFirefoxReport } from './support/firefox.js';
import { PROJECT_DIRECTORY } from './support/project.js';

const POLICY = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
const EXPECTED_REPORT = { isolated: false, evaluates: false, page: EXPECTED, worker: EXPECTED, audioWorklet: EXPECTED };
/** The Jest files of the core ops, which include the references' documented cases. */
const JEST_FILES = listFiles(
  'tests/contract/inputs.test.js',
  'tests/ops/{pooling,quantization,windows}/*.test.js',
  'tests/ops/ctc/greedy.test.js',
);
const BUNDLE_NAMES = JEST_FILES.map((file) => file.replaceAll('/', '-'));

test('Chromium: a page, a Worker and an AudioWorklet, under a strict policy', async () => {
  assert.deepEqual(await getChromiumReport(PROJECT_DIRECTORY, '/bare/', POLICY), EXPECTED_REPORT);
});

test("Chromium: without 'wasm-unsafe-eval', the errors say to allow it", async () => {
  const headers = { 'Content-Security-Policy': "script-src 'self'" };
  const { call, init } = await getChromiumReport(PROJECT_DIRECTORY, '/bare/forbidden.html', headers);
  for (const message of [call, init]) assert.match(message, /does not allow compiling.*'wasm-unsafe-eval'/);
});

test('Firefox: a page, a Worker and an AudioWorklet, under a strict policy', async () => {
  assert.deepEqual(await getFirefoxReport('/bare/', POLICY), EXPECTED_REPORT);
});

test('Firefox: the documented cases, and the property tests beside them', async (context) => {
  const globals = './tests/platforms/support/jest-globals.js';
  for (const [index, name] of BUNDLE_NAMES.entries()) {
    const contents = `import './${JEST_FILES[index]}'; export { runDeclaredTests } from '${globals}';`;
    await bundleWithExternalLibrary(LIBRARY_URL, `bare/${name}.bundle.js`, {
      absWorkingDir: ROOT,
      stdin: { contents, resolveDir: ROOT },
      inject: [globals],
      alias: { 'node:vm': globals },
      // Under the root's `sideEffects: false`, esbuild would drop the test file.
      ignoreAnnotations: true,
    });
  }
  const outcomes = await getFirefoxReport(`/bare/jest-files.html?${BUNDLE_NAMES.join('&')}`);
  for (const name of BUNDLE_NAMES) {
    const { passed, failed } = outcomes[name];
    assert.deepEqual(failed ?? outcomes[name], []);
    assert.notEqual(passed, 0);
    context.diagnostic(`${name}: ${passed} passed`);
  }
});
