// Each bundler gets the same app, which calls every export in the page and in a Worker, and no configuration.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { getChromiumReport, getReportAtUrl } from './support/chromium.js';
import { EXPECTED } from './support/expected.js';
import { PROJECT_DIRECTORY, TEMPORARY_DIRECTORY } from './support/project.js';

const EXPECTED_REPORT = { page: EXPECTED, worker: EXPECTED };

function getBundleReport(directory, attributes) {
  writeFileSync(join(directory, 'index.html'), `<!doctype html><script ${attributes}></script>`);
  return getChromiumReport(directory, '/');
}

function createViteOptions(warnings) {
  const record = (message) => warnings.push(message);
  const customLogger = { ...vite.createLogger('silent'), warn: record, warnOnce: record, error: record };
  return { root: PROJECT_DIRECTORY, logLevel: 'warn', customLogger };
}

test('vite dev', async () => {
  const warnings = [];
  const server = await vite.createServer({ ...createViteOptions(warnings), server: { host: '127.0.0.1' } });
  try {
    await server.listen();
    assert.deepEqual(await getReportAtUrl(server.resolvedUrls.local[0]), EXPECTED_REPORT);
    assert.deepEqual(warnings, []);
  } finally {
    await server.close();
  }
});

test('vite build', async () => {
  const warnings = [];
  const outDir = join(PROJECT_DIRECTORY, 'built/vite');
  // This app imports every export, which together exceed the size at which Vite suggests splitting.
  await vite.build({ ...createViteOptions(warnings), build: { outDir, chunkSizeWarningLimit: Infinity } });
  assert.deepEqual(warnings, []);
  assert.deepEqual(await getChromiumReport(outDir, '/'), EXPECTED_REPORT);
});

for (const mode of ['development', 'production']) {
  test(`webpack, in ${mode}`, async () => {
    const path = join(TEMPORARY_DIRECTORY, `webpack-${mode}`);
    // Its performance hints object to any file over 244 KiB before compression. tools/check-size.ts has the limits.
    const { compilation } = await promisify(webpack)({
      context: PROJECT_DIRECTORY,
      mode,
      output: { path },
      performance: false,
    });
    assert.deepEqual([...compilation.errors, ...compilation.warnings], []);
    assert.deepEqual(await getBundleReport(path, 'src="main.js"'), EXPECTED_REPORT);
  });
}

test('esbuild', async () => {
  const outdir = join(TEMPORARY_DIRECTORY, 'esbuild');
  const entryPoints = ['src/index.js', 'src/worker.js'];
  const options = { absWorkingDir: PROJECT_DIRECTORY, entryPoints, outdir, bundle: true, minify: true, format: 'esm' };
  assert.deepEqual((await esbuild.build(options)).warnings, []);
  assert.deepEqual(await getBundleReport(outdir, 'type="module" src="index.js"'), EXPECTED_REPORT);
});

test('an unused import adds nothing to a bundle', async () => {
  const stdin = { contents: "import { cast } from 'tensorlane';", resolveDir: PROJECT_DIRECTORY };
  const { outputFiles } = await esbuild.build({ stdin, bundle: true, format: 'esm', write: false });
  assert.equal(outputFiles[0].text, '');
});

const MINIFYING_BUNDLERS = {
  async Vite(input, outDir) {
    const rollupOptions = { input, output: { entryFileNames: 'main.js' } };
    await vite.build({ root: PROJECT_DIRECTORY, logLevel: 'error', build: { outDir, rollupOptions } });
  },
  async webpack(entry, path) {
    await promisify(webpack)({ context: PROJECT_DIRECTORY, mode: 'production', entry, output: { path } });
  },
};

for (const [bundler, bundle] of Object.entries(MINIFYING_BUNDLERS)) {
  for (const [names, maxBytes] of [
    ['quantize', 32_000],
    ['maxPool', 65_000],
    ['imageToTensor, decodeYolo, createWorkspace, init', 80_000],
  ]) {
    test(`${bundler} tree-shakes an import of ${names}`, async () => {
      const entry = join(PROJECT_DIRECTORY, 'src/tree-shaking.js');
      const directory = join(PROJECT_DIRECTORY, `built/tree-shaking-${bundler}`);
      writeFileSync(entry, `import { ${names} } from 'tensorlane';\nglobalThis.ops = [${names}];`);
      await bundle(entry, directory);
      const { length } = gzipSync(readFileSync(join(directory, 'main.js')));
      assert.ok(length > 10_000 && length <= maxBytes, `the bundle is ${length} bytes gzipped`);
    });
  }
}
