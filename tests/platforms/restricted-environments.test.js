// Each realm here is a new realm, which has the language's built-ins and no others.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { createContext, runInContext } from 'node:vm';
import { transformSync } from 'esbuild';
import { ROOT } from '../../tools/shell.ts';
import { EXPECTED } from './support/expected.js';
import { PACKAGE_DIRECTORY, PROJECT_DIRECTORY, spawnProgram } from './support/project.js';

const { resolve } = createRequire(join(PROJECT_DIRECTORY, 'package.json'));
const compile = (file) => new WebAssembly.Module(readFileSync(file));
const NO_SIMD_PATTERN = /SIMD is missing.* Chrome or Edge (\d+), Firefox (\d+), Safari ([\d.]+), Node (\d+)/;

function createRealm({ restriction = '', wasm = true }) {
  const context = createContext({}, { codeGeneration: { strings: false, wasm } });
  runInContext(restriction, context);
  const load = (name) => {
    const module = {};
    runInContext(`(module, require) => {${readFileSync(resolve(name), 'utf8')}\n}`, context)(module, () => library);
    return module.exports;
  };
  const library = load('tensorlane');
  return { ...library, callEveryExport: () => [...load('./calls.cjs').callEveryExport()] };
}

const NO_CONSTRUCTOR = "WebAssembly.Module = function () { throw new RangeError('not here'); };";
const FORBIDDING_BYTES = {
  'by the engine': { wasm: false },
  'by a sandbox': { restriction: `${NO_CONSTRUCTOR} delete WebAssembly.compile; delete WebAssembly.instantiate;` },
};

for (const [how, settings] of Object.entries(FORBIDDING_BYTES)) {
  test(`where compiling bytes is forbidden ${how}, the errors point to init({ module }), which works`, async () => {
    const realm = createRealm(settings);
    assert.throws(realm.callEveryExport, /await init\(\{ module \}\)/);
    await assert.rejects(realm.init(), /await init\(\{ module \}\)/);
    await realm.init({ module: compile(resolve('tensorlane/tensorlane.wasm')) });
    assert.deepEqual(realm.callEveryExport(), EXPECTED);
  });
}

test('where compiling synchronously is forbidden, the error points to init(), which works', async () => {
  const realm = createRealm({ restriction: NO_CONSTRUCTOR });
  assert.throws(realm.callEveryExport, /await init\(\)/);
  await Promise.all([realm.init(), realm.init()]);
  assert.deepEqual(realm.callEveryExport(), EXPECTED);
});

test("init rejects bytes, and a module that links but is not the package's, and the next call works", async () => {
  const realm = createRealm({});
  const bytes = readFileSync(resolve('tensorlane/tensorlane.wasm'));
  await assert.rejects(realm.init({ module: bytes }), /TypeError: init: module must be a WebAssembly.Module/);
  const module = compile(join(ROOT, 'js/prebuilt/tensorlane.wasm'));
  await assert.rejects(realm.init({ module }), /TypeError: init: module must be compiled from this version's/);
  assert.deepEqual(realm.callEveryExport(), EXPECTED);
});

test("with no WebAssembly, loading works, and a call's error names the minimum browsers", async () => {
  const realm = createRealm({ restriction: 'delete globalThis.WebAssembly' });
  assert.throws(() => realm.full([1], 0), NO_SIMD_PATTERN);
  await assert.rejects(realm.init(), NO_SIMD_PATTERN);
});

// V8 has no SIMD on an x64 processor without SSE4.1.
test('with no SIMD, the error names the minimum browsers', { skip: process.arch !== 'x64' }, () => {
  assert.match(spawnProgram(process.execPath, ['--no-enable-sse4-1', 'node/import.mjs']).stderr, NO_SIMD_PATTERN);
});

test('the versions that the error names have all the syntax that the package uses', async () => {
  const { message } = await createRealm({ restriction: 'delete globalThis.WebAssembly' })
    .init()
    .catch((error) => error);
  const [, chrome, firefox, safari, node] = NO_SIMD_PATTERN.exec(message);
  const source = readFileSync(join(PACKAGE_DIRECTORY, 'dist/index.js'));
  // All have Unicode property escapes; esbuild requires the newest Unicode version for them.
  const supported = { 'regexp-unicode-property-escapes': true };
  for (const target of [`chrome${chrome}`, `firefox${firefox}`, `safari${safari}`, `node${node}`]) {
    assert.ok(
      transformSync(source, { target, supported }).code === transformSync(source).code,
      `${target} lacks some syntax`,
    );
  }
});

test('without Float16Array, only float16 results throw, and the error names the minimum versions', () => {
  const realm = createRealm({ restriction: 'delete globalThis.Float16Array' });
  const halves = { data: Uint16Array.of(0x3e00), shape: [1], dtype: 'float16' };
  assert.equal(realm.cast(halves, { dtype: 'float32' }).data[0], 1.5);
  assert.throws(() => realm.cast([1], { dtype: 'float16' }), /Float16Array: Chrome or Edge \d+, Firefox \d+, Safari/);
});
