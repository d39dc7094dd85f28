import { expectSameResult } from '../support/memory-kinds.js';
import { checkProperty } from '../support/random.js';

test.each([
  [Number.NaN, -Infinity],
  [Infinity, null],
  [0, -0],
  [1, '1'],
  [1n, '1n'],
  [Float32Array.of(Number.NaN), Float32Array.of(-Infinity)],
  [Uint16Array.of(0), Float16Array.of(0)],
])('expectSameResult distinguishes %p from %p', (a, b) => {
  expectSameResult({ value: a }, { value: a });
  expect(() => expectSameResult({ value: a }, { value: b })).toThrow();
});

test('checkProperty throws the shrunk failure', () => {
  const predicate = (random) => {
    const size = random.nextInt(0, 1000);
    if (size > 37) throw new Error(`size ${size}`);
  };
  expect(() => checkProperty(100, predicate)).toThrow(/size 38$/);
});
