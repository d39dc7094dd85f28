// Buffers and getters that change under the library, and memory that runs out.
import { jest } from '@jest/globals';
import { cast, createWorkspace, full, quantize } from 'tensorlane';
import { expectError } from '../support/errors.js';
import { expectSameResult } from '../support/memory-kinds.js';
import { SAMPLES } from '../support/samples.js';
import { findTensors, isPlainObject, mapTensors } from '../support/structure.js';
import { expectTensor } from '../support/values.js';

const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

function copyToBuffer(allocate, data) {
  const copy = new data.constructor(allocate(data.byteLength));
  copy.set(data);
  return copy;
}
const shared = (bytes) => new SharedArrayBuffer(bytes);
const resizable = (bytes) => new ArrayBuffer(bytes, { maxByteLength: 2 * bytes + 64 });
const moveTensors = (allocate, args) =>
  mapTensors(args, (tensor) => ({ ...tensor, data: copyToBuffer(allocate, tensor.data) }));

/** The same arguments, with `effect` run whenever a property of an object among them is read. */
function withGetters(args, effect) {
  return args.map((value) =>
    isPlainObject(value) ? new Proxy(value, { get: (target, key) => effect() ?? target[key] }) : value,
  );
}

function getOutcome(call) {
  try {
    return { result: call() };
  } catch (error) {
    return { error };
  }
}

describe.each(SAMPLES.filter(({ args }) => findTensors(args()).length > 0))('$name', ({ args, call }) => {
  const expected = call(args());

  test('takes shared and resizable buffers', () => {
    for (const allocate of [shared, resizable]) expectSameResult(call(moveTensors(allocate, args())), expected);
  });

  test('rejects a detached input', () => {
    const currentArgs = args();
    detach(findTensors(currentArgs)[0].data);
    expectError(() => call(currentArgs), TypeError, 'detached');
  });

  test('is right when getters call the library', () => {
    const reenterLibrary = () => {
      call(args());
      getOutcome(() => quantize([1], { scale: 0, dtype: 'int8' }));
    };
    expectSameResult(call(withGetters(args(), reenterLibrary)), expected);
  });

  test.each([
    ['detaches', detach],
    ['shrinks', ({ buffer }) => buffer.resize(0)],
    ['grows', ({ buffer }) => buffer.resize(buffer.maxByteLength)],
  ])('is right or throws when a getter %s an input, at any property read', (_, change) => {
    for (let readIndex = 0, readCount = Infinity; readIndex < readCount; readIndex++) {
      const currentArgs = moveTensors(resizable, args());
      const { data } = findTensors(currentArgs)[0];
      readCount = 0;
      const { result, error } = getOutcome(() =>
        call(withGetters(currentArgs, () => void (readCount++ === readIndex && change(data)))),
      );
      if (error) expect(`${error.name} ${error.message}`).toMatch(/^(Type|Range)Error [\w.]+: /);
      else expectSameResult(result, expected);
    }
  });
});

test('an `out` on another handle to the same shared memory is right', () => {
  const x = copyToBuffer(
    shared,
    Uint8Array.from({ length: 400_000 }, (_, i) => i % 251),
  ).subarray(0, 100_000);
  const expected = [...x];
  const out = new Float32Array(structuredClone(x.buffer));
  expectTensor(cast(x, { dtype: 'float32', out }), 'float32', [100_000], expected);
});

test("an array's own methods are not called", () => {
  const out = new Int8Array(30_000);
  out.set = () => cast([1], { dtype: 'int8' });
  expect(cast(new Float32Array(30_000).fill(3), { dtype: 'int8', out }).data.every((value) => value === 3)).toBe(true);
});

test('a reentrant call throws, and the next call works', () => {
  const out = new Int8Array(30_000);
  out.fill = () => cast([1], { dtype: 'int8' });
  expectError(() => full([30_000], 1, { dtype: 'int8', out }), TypeError, 'cast: reentrant call while full is running');
  expectTensor(cast([1], { dtype: 'int8' }), 'int8', [1], [1]);
});

test("an array's own properties do not move its data", () => {
  const data = new Float32Array(100_000).fill(7);
  Object.defineProperties(data, { buffer: { value: new ArrayBuffer(8) }, byteOffset: { value: 4 } });
  expect(cast(data, { dtype: 'int8' }).data.every((value) => value === 7)).toBe(true);
});

describe('when memory runs out', () => {
  const failAllocation = () => {
    throw new RangeError('allocation failed');
  };
  afterEach(() => jest.restoreAllMocks());

  test('for a workspace', () => {
    jest.spyOn(WebAssembly, 'Memory').mockImplementation(failAllocation);
    expectError(() => createWorkspace({ bytes: 64 }), RangeError, 'createWorkspace: not enough memory');
  });

  test('many aborted calls leave the stack as it was', () => {
    const out = new Int8Array(1);
    const x = full([5000], 1);
    let errorCount = 0;
    for (let i = 0; i < 5000; i++)
      errorCount += getOutcome(() => cast(x, { dtype: 'int8', out })).error instanceof RangeError;
    expect(errorCount).toBe(5000);
    expectTensor(cast(x, { dtype: 'int8' }), 'int8', [5000], Array(5000).fill(1));
  });
});
