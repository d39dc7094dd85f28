// Replaces each argument, option and array element of every sample in turn with invalid values.

import { expectSameResult } from '../support/memory-kinds.js';
import { countElements, createRandom } from '../support/random.js';
import { SAMPLES } from '../support/samples.js';
import { findTensors, isPlainObject } from '../support/structure.js';

const NUMBERS = [Number.NaN, -1, 0, 1, 2.5, 7, 2 ** 31, -(2 ** 31), 2 ** 32 + 2, 1e300, Infinity, -Infinity];
const OTHERS = [
  undefined,
  null,
  '',
  '1',
  'constructor',
  1n,
  2n ** 70n,
  true,
  {},
  [],
  [[]],
  [null],
  Symbol('invalid'),
  () => {},
  new Float32Array(0),
  Object.create(null),
];
const INVALID_VALUES = [...NUMBERS, ...OTHERS];
const PAIR_COUNT = 200;

function* listPaths(value, path = []) {
  if (path.length > 0) yield path;
  if (!Array.isArray(value) && !isPlainObject(value)) return;
  for (const key of Object.keys(value).slice(0, Array.isArray(value) ? 16 : undefined))
    yield* listPaths(value[key], [...path, key]);
}

function replaceAtPath(args, path, invalid) {
  const owner = path.slice(0, -1).reduce((value, key) => value?.[key], args);
  if (Array.isArray(owner) || isPlainObject(owner)) owner[path.at(-1)] = invalid;
  return args;
}

/** Describes how a call's outcome violates the contract, if it does. */
function findContractViolation(call, args) {
  try {
    const malformed = findTensors(call(args)).find(
      ({ dtype, shape, data }) =>
        !shape.every((size) => Number.isInteger(size) && size >= 0) ||
        data.length !== Math.ceil(countElements(shape) / (dtype.endsWith('int4') ? 2 : 1)),
    );
    return malformed && `a result of shape ${malformed.shape} and length ${malformed.data.length}`;
  } catch (error) {
    const isLibraryError =
      (error instanceof TypeError || error instanceof RangeError) && /^[\w.]+: \S/.test(error.message);
    return isLibraryError && !/\{\}|\[object /.test(error.message) ? undefined : `${error?.stack ?? String(error)}`;
  }
}

describe.each(SAMPLES)('$name', ({ args, call, optionsIndex }) => {
  const expected = call(args());
  const createArgs = () =>
    optionsIndex === undefined
      ? args()
      : Object.assign(args(), { [optionsIndex]: { ...args()[optionsIndex], out: undefined } });
  const paths = [...listPaths(createArgs())];

  test('one invalid value gives a result or a validation error, and the next call works', () => {
    for (const path of paths) {
      for (const invalid of INVALID_VALUES) {
        const violation = findContractViolation(call, replaceAtPath(createArgs(), path, invalid));
        if (violation) expect({ path, invalid, violation }).toBeUndefined();
      }
      expectSameResult(call(args()), expected);
    }
  });

  test('so do two invalid numbers', () => {
    const random = createRandom(7);
    for (let pair = 0; pair < PAIR_COUNT && paths.length > 0; pair++) {
      const changes = [0, 1].map(() => [random.pickOne(paths), random.pickOne(NUMBERS)]);
      const violation = findContractViolation(
        call,
        changes.reduce((currentArgs, change) => replaceAtPath(currentArgs, ...change), createArgs()),
      );
      if (violation) expect({ changes, violation }).toBeUndefined();
    }
    expectSameResult(call(args()), expected);
  });

  test('null, a symbol or a function is never accepted as an argument or an option', () => {
    for (const path of paths) {
      for (const invalid of [null, Symbol('invalid'), () => {}])
        expect(() => call(replaceAtPath(createArgs(), path, invalid))).toThrow(TypeError);
    }
  });
});
