import { execFileSync } from 'node:child_process';

const MIB = 2 ** 20;
const runScript = (name, ...args) =>
  JSON.parse(execFileSync(process.execPath, ['--expose-gc', `tests/contract/memory/${name}.js`, ...args]));

test.each([
  ['maxPool', [1, 256, 1024, 1024], { kernelShape: [3, 3], strides: [2, 2] }],
  ['maxPool', [1, 1, 16384, 16384], { kernelShape: [4, 4], strides: [4, 4] }],
  ['maxPool', [1, 2 ** 28, 1], { kernelShape: [8], strides: [8], layout: 'NHWC' }],
  ['averagePool', [1, 1, 2 ** 28], { kernelShape: [2 ** 28] }],
  ['quantize', [2 ** 28], { scale: 0.1, dtype: 'uint8' }],
  ['ctcGreedyDecode', [1, 2 ** 23, 32], {}],
  ['ctcGreedyDecode', [1, 2, 2 ** 27], {}],
])('%s of 1 GiB as %j needs under 32 MiB of WebAssembly memory', (...call) => {
  const bytes = runScript('gigabyte', JSON.stringify(call));
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(32 * MIB);
});

test('repeated calls of every export, with errors and dropped decoders and streams, leave memory flat', () => {
  const { early, late, errorCount } = runScript('soak');
  expect(errorCount).toBeGreaterThan(10_000);
  expect(late.wasm).toBe(early.wasm);
  expect(late.javascript - early.javascript).toBeLessThan(2 * MIB);
});

test('large scratch is reused between calls', () => {
  const { first, last } = runScript('large-scratch');
  expect(first).toBeGreaterThan(64 * MIB);
  expect(last).toBe(first);
});
