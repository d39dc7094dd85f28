// The rules that hold for every op, over the samples of every export.
import * as library from 'tensorlane';
import { expectSameResult } from '../support/memory-kinds.js';
import { SAMPLES } from '../support/samples.js';
import { findArrays, findTensors, isPlainObject, isTensor, mapTensors } from '../support/structure.js';

const listExportPaths = (value, path) =>
  typeof value === 'function'
    ? [path]
    : Object.entries(value).flatMap(([key, member]) => listExportPaths(member, path ? `${path}.${key}` : key));

test('every export has a sample', () => {
  const sampled = new Set(['init', ...SAMPLES.map(({ name }) => name)]);
  expect(listExportPaths(library, '').filter((path) => !sampled.has(path))).toEqual([]);
});

describe.each(SAMPLES)('$name', ({ name, args, call, optionsIndex }) => {
  const expected = call(args());
  const withOut = (out, currentArgs = args()) =>
    Object.assign(currentArgs, { [optionsIndex]: { ...currentArgs[optionsIndex], out } });

  test('does not modify its inputs, and gives results with memory of their own', () => {
    const currentArgs = args();
    const result = call(currentArgs);
    expectSameResult(currentArgs, args());
    for (const array of findArrays([currentArgs, call(args())])) array.fill(typeof array[0] === 'bigint' ? 1n : 1);
    expectSameResult(result, expected);
  });

  test('gives plain tensors', () => {
    for (const tensor of findTensors(expected)) {
      expect(Object.keys(tensor).slice(0, 3)).toEqual(['dtype', 'shape', 'data']);
      expect(Array.isArray(tensor.shape) && isPlainObject(tensor)).toBe(true);
    }
    expectSameResult(call(args()), expected);
  });

  if (findTensors(args()).length > 0) {
    test("takes ONNX Runtime's form of tensor", () => {
      expectSameResult(
        call(mapTensors(args(), ({ dtype, shape, data }) => ({ type: dtype, dims: shape, data }))),
        expected,
      );
    });

    test('takes tensors from any mix of workspaces', () => {
      const workspaceArgs = mapTensors(args(), ({ dtype, shape, data }) => {
        const copy = library.createWorkspace({ bytes: data.byteLength + 64 }).tensor(dtype, shape);
        copy.data.set(data);
        return copy;
      });
      expectSameResult(call(workspaceArgs), expected);
    });
  }

  const lastOptionsIndex = args().findLastIndex((value) => isPlainObject(value) && !('data' in value));
  if (lastOptionsIndex >= 0) {
    test('rejects an unknown option, suggests the nearest, and works afterwards', () => {
      const currentArgs = args();
      const [known] = Object.keys(currentArgs[lastOptionsIndex]);
      currentArgs[lastOptionsIndex][`${known}_`] = 1;
      expect(() => call(currentArgs)).toThrow(TypeError);
      expect(() => call(currentArgs)).toThrow(
        new RegExp(`${name.split('.').at(-1)}: .*"${known}_".*did you mean ${known}\\?`),
      );
      expectSameResult(call(args()), expected);
    });
  }

  if (optionsIndex !== undefined) {
    // An op that returns an image has no dtype or shape.
    const { data, dtype = 'uint8', shape = [data.length] } = expected;

    test('writes to `out`, currentArgs as a typed array or as a tensor', () => {
      for (const wrap of [(out) => out, (out) => ({ dtype, shape, data: out })]) {
        const out = data.slice().fill(typeof data[0] === 'bigint' ? 85n : 85);
        const result = call(withOut(wrap(out)));
        expect(result.data).toBe(out);
        expectSameResult(result, expected);
      }
    });

    test('rejects an `out` of another length or type, and does not modify it', () => {
      const longOut = new data.constructor(data.length + 1);
      expect(() => call(withOut(longOut))).toThrow(RangeError);
      expect(new Uint8Array(longOut.buffer).every((byte) => byte === 0)).toBe(true);
      expect(() => call(withOut(new (dtype === 'int16' ? Int8Array : Int16Array)(data.length)))).toThrow(TypeError);
    });

    if (isTensor(args()[0])) {
      test('gives the right result in an `out` that overlaps its input', () => {
        const currentArgs = args();
        const input = currentArgs[0].data;
        const buffer = new ArrayBuffer(input.byteLength + data.byteLength + 8);
        currentArgs[0].data = new input.constructor(buffer, 0, input.length);
        currentArgs[0].data.set(input);
        expectSameResult(call(withOut(new data.constructor(buffer, 8, data.length), currentArgs)), expected);
      });
    }
  }
});
