import { createWindowStream, slidingWindow } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { checkProperty, createRandom } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';

const random = createRandom(1);

describe('createWindowStream', () => {
  test('buffers its remainder', () => {
    const stream = createWindowStream({ width: 3, step: 2 });
    expectTensor(stream.push(Float32Array.of(1, 2)), 'float32', [0, 3], []);
    expectTensor(stream.push(Float32Array.of(3, 4, 5, 6)), 'float32', [2, 3], [1, 2, 3, 3, 4, 5]);
    expectTensor(stream.flush({ padEnd: 9 }), 'float32', [1, 3], [5, 6, 9]);
  });

  test.each(['float16', 'int64', 'bool', 'string'])(
    'matches slidingWindow on %s, for any chunk boundaries',
    (dtype) => {
      checkProperty(40, (random) => {
        const geometry = { width: random.nextInt(1, 9), step: random.nextInt(1, 12) };
        const stream = createWindowStream(geometry);
        for (const padEnd of [dtype === 'string' ? '' : 1, undefined]) {
          const numbers = random.tensor(dtype === 'string' ? 'int8' : dtype, [random.nextInt(1, 60)]);
          const x = dtype === 'string' ? { ...numbers, dtype, data: Array.from(numbers.data, String) } : numbers;
          const parts = [];
          for (let first = 0; first < x.data.length; first += parts.at(-1).length) {
            const data = x.data.slice(first, first + random.nextInt(0, 14));
            parts.push({ length: data.length, windows: stream.push({ dtype, shape: [data.length], data }) });
            data.reverse();
          }
          const results = [...parts.map(({ windows }) => windows), stream.flush({ padEnd })];
          expect(results.every((part) => part.dtype === dtype && part.shape[1] === geometry.width)).toBe(true);
          expect(results.flatMap(getValues)).toEqual(getValues(slidingWindow(x, { ...geometry, padEnd })));
        }
      });
    },
  );

  test('keeps the end of a large chunk', () => {
    const stream = createWindowStream({ width: 3, step: 3 });
    stream.push(Int32Array.of(0));
    stream.push(Int32Array.from({ length: 300001 }, (_, i) => i + 1));
    expectTensor(stream.push(Int32Array.of(7)), 'int32', [1, 3], [300000, 300001, 7]);
  });

  test('keeps its state when a call throws, and takes another dtype after a flush', () => {
    const stream = createWindowStream({ width: 50000 });
    stream.push(Uint8Array.of(1, 2));
    expectError(() => stream.push([3]), TypeError, /uint8, received float64/);
    expectError(() => stream.push([Uint8Array.of(3)]), RangeError, /chunk must be 1-D/);
    expectError(() => stream.push(new Uint8Array(100000)), RangeError, /at most 2147483647 elements/);
    expectError(() => stream.flush({ padEnd: 'x' }), TypeError, /types do not match/);
    expectTensor(stream.push([]), 'uint8', [0, 50000], []);
    const { shape, data } = stream.flush({ padEnd: 9 });
    expect([shape, ...data.subarray(0, 3)]).toEqual([[2, 50000], 1, 2, 9]);
    expectTensor(stream.push(['a']), 'string', [0, 50000], []);
  });

  test('validates its options on creation', () => {
    expectError(() => createWindowStream({ width: 0 }), RangeError, /createWindowStream: width/);
    expectError(() => createWindowStream({}), TypeError, /width/);
  });

  test('writes to the leading part of out, and is unchanged if out is too short', () => {
    const stream = createWindowStream({ width: 2 });
    const out = new Float32Array(16).fill(-1);
    expectTensor(stream.push(Float32Array.of(1), { out }), 'float32', [0, 2], []);
    expectError(() => stream.push(new Float32Array(9), { out }), RangeError, /out must have length at least 18/);
    expectError(() => stream.push(Float32Array.of(9), { out: new Int32Array(9) }), TypeError, /out/);
    const { data } = stream.push(Float32Array.of(2, 3), { out });
    expect(data.buffer).toBe(out.buffer);
    expect([data.length, ...out.subarray(0, 5)]).toEqual([4, 1, 2, 2, 3, -1]);
    expect(stream.push(out.subarray(0, 8), { out }).data).toBe(out);
    expect([...out.subarray(0, 8)]).toEqual([3, 1, 1, 2, 2, 2, 2, 3]);
  });

  test('writes strings to out', () => {
    const out = ['', '', 'z'];
    expect(createWindowStream({ width: 2 }).push(['a', 'b'], { out }).data).toEqual(['a', 'b']);
    expect(out).toEqual(['a', 'b', 'z']);
  });

  test('returns float16 as Float16Array, for any number of windows', () => {
    const stream = createWindowStream({ width: 2 });
    const results = [1, 1, 2, 9, 0].map((length) => stream.push(new Float16Array(length)));
    for (const { data } of [...results, stream.flush()]) expect(data[Symbol.toStringTag]).toBe('Float16Array');
  });

  test('matches slidingWindow over many small chunks', () => {
    const x = random.tensor('float32', [128 * 100]);
    const geometry = { width: 1024, step: 256 };
    const stream = createWindowStream(geometry);
    const results = Array.from({ length: 100 }, (_, i) => stream.push(x.data.subarray(128 * i, 128 * (i + 1))));
    expect(results.flatMap(getValues)).toEqual(getValues(slidingWindow(x, geometry)));
  });
});
