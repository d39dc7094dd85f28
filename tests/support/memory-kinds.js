import { createWorkspace } from 'tensorlane';

const MARGIN = 3;
const GUARD = 0xa5;

const getBytes = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
const isTensor = (value) => ArrayBuffer.isView(value?.data);

/** JSON that distinguishes what `JSON.stringify` does not: NaN, ±Infinity, -0, undefined and array classes. */
function serialize(result) {
  return JSON.stringify(result, (_, value) => {
    if (ArrayBuffer.isView(value)) return `${value[Symbol.toStringTag]} ${getBytes(value).toString('base64')}`;
    if (typeof value === 'number') return `number ${Object.is(value, -0) ? '-0' : value}`;
    return typeof value === 'object' ? value : `${typeof value} ${typeof value === 'function' ? '' : value}`;
  });
}

/** Asserts that two results are identical, down to the bytes of their typed arrays. */
export function expectSameResult(actual, expected) {
  if (serialize(actual) !== serialize(expected)) expect(actual).toStrictEqual(expected);
}

let workspace;
let remainingBytes = 0;

function allocateInWorkspace(Type, length) {
  const bytes = Math.ceil((length * Type.BYTES_PER_ELEMENT) / 64) * 64;
  if (bytes > remainingBytes || !workspace) {
    remainingBytes = Math.max(bytes, 2 ** 26);
    workspace = createWorkspace({ bytes: remainingBytes });
  }
  remainingBytes -= bytes;
  const { buffer, byteOffset } = workspace.tensor('uint8', [bytes]).data;
  return new Type(buffer, byteOffset, length);
}

const allocateOnHeap = (Type, length) => new Type(length);

/**
 * Calls `op(...inputs)`, and again on misaligned views, on the JavaScript heap and in a workspace, with a dirty `out` as a last
 * argument if `takesOut`. Asserts that all agree, that no input changes and that nothing beside a view is written.
 * Returns the result.
 */
export function runOnEveryMemoryKind(inputs, op, { takesOut = true } = {}) {
  const expected = op(...inputs, undefined);
  for (const allocate of [allocateOnHeap, allocateInWorkspace]) {
    const margins = [];
    const allocateGuarded = (data) => {
      const allocation = allocate(data.constructor, data.length + 2 * MARGIN);
      getBytes(allocation).fill(GUARD);
      margins.push(allocation.subarray(0, MARGIN), allocation.subarray(-MARGIN));
      return allocation.subarray(MARGIN, -MARGIN);
    };
    const guardedInputs = inputs.map((input) => {
      if (!isTensor(input)) return input;
      const data = allocateGuarded(input.data);
      data.set(input.data);
      return { ...input, data };
    });
    const out = takesOut && isTensor(expected) ? allocateGuarded(expected.data) : undefined;
    const result = op(...guardedInputs, out);
    expectSameResult(result, expected);
    expectSameResult(guardedInputs, inputs);
    if (out) expect(result.data === out).toBe(true);
    expect(margins.every((margin) => getBytes(margin).every((byte) => byte === GUARD))).toBe(true);
  }
  return expected;
}
