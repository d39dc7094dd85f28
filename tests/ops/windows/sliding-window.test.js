import { outputShape, slidingWindow, toArray } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { expectGathered } from '../../support/gather.js';
import { checkProperty, createRandom, NUMERIC_DTYPES, TILE_EDGES, VECTOR_EDGES } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';

const random = createRandom(1);

const GREETING = ['大', '家', '早', '上', '好'];

describe('slidingWindow', () => {
  function expectWindows(x, options) {
    const { width, step, padEnd } = options;
    const [length] = x.shape;
    let count = 0;
    while (count * step + (padEnd === undefined ? width : 1) <= length) count++;
    const shape = count > 0 ? [count, width] : [0];
    expect(outputShape.slidingWindow(x.shape, options)).toEqual(shape);
    expectGathered(slidingWindow, x, options, shape, ([k, i]) => k * step + i, padEnd);
  }

  test('slides over strings', () => {
    const pairs = ['大', '家', '家', '早', '早', '上', '上', '好'];
    expectTensor(slidingWindow(GREETING, { width: 2, axis: 0 }), 'string', [4, 2], pairs);
    const out = Array(6);
    expect(slidingWindow(GREETING, { width: 2, step: 2, padEnd: '', out }).data).toBe(out);
    expect(out).toEqual([...GREETING, '']);
    expectTensor(slidingWindow([], { width: 2, padEnd: '' }), 'string', [0], []);
  });

  test('takes one number, and returns shape [0] for a window wider than the input', () => {
    expectTensor(slidingWindow([1], { width: 1, axis: -1 }), 'float64', [1, 1], [1]);
    expectTensor(slidingWindow([1, 2, 3, 4, 5], { width: 30, axis: 0 }), 'float64', [0], []);
    expectTensor(slidingWindow(GREETING, { width: 2 ** 31 - 1, step: 2 ** 31 - 1 }), 'string', [0], []);
  });

  test('starts a window at every step with padEnd', () => {
    expect(toArray(slidingWindow(Float32Array.of(1, 2, 3, 4, 5), { width: 4, padEnd: 0 }))).toEqual([
      [1, 2, 3, 4],
      [2, 3, 4, 5],
      [3, 4, 5, 0],
      [4, 5, 0, 0],
      [5, 0, 0, 0],
    ]);
  });

  test.each(NUMERIC_DTYPES)('matches the reference on %s', (dtype) => {
    checkProperty(15, (random) => {
      const width = random.pickOne(VECTOR_EDGES.slice(1));
      const options = { width, step: random.pickOne([1, 1, 2, 3, width + 2]), padEnd: random.pickOne([undefined, 1]) };
      expectWindows(random.tensor(dtype, [random.nextInt(0, 200)]), options);
    });
  });

  test('matches the reference across tiles, for narrow, wide and distant windows', () => {
    for (const length of TILE_EDGES) expectWindows(random.tensor('float64', [length]), { width: 3, step: 1 });
    const x = random.tensor('float64', [40000]);
    for (const [width, step] of [
      [100, 90],
      [300, 250],
      [2, 7],
      [5, 700],
    ])
      expectWindows(x, { width, step, padEnd: 9 });
  });

  test.each([
    ['2-D input', [[GREETING], { width: 2 }], RangeError, /1-D.*unfold/],
    ['a scalar', [{ dtype: 'string', shape: [], data: ['aa'] }, { width: 2 }], RangeError, /1-D/],
    ['two arrays', [GREETING, GREETING], TypeError, /one tensor/],
    ['two tensors', [GREETING, { shape: [1], data: [1] }], TypeError, /one tensor/],
    ['width 0', [GREETING, { width: 0 }], RangeError, /width must be at least 1, received 0/],
    ['step 0', [GREETING, { width: 1, step: 0 }], RangeError, /step must be at least 1/],
    ['a string as width', [GREETING, { width: '1' }], TypeError, /width.*string "1"/],
    ['a string as axis', [GREETING, { width: 1, axis: '0' }], TypeError, /axis.*string "0"/],
    ['axis -100', [[1, 2, 3], { width: 3, axis: -100 }], RangeError, /0 or -1, received -100/],
    ['a number to pad strings', [GREETING, { width: 2, padEnd: 0 }], TypeError, /types do not match/],
    ['a string to pad numbers', [[1], { width: 2, padEnd: '' }], TypeError, /types do not match/],
    [
      'a padEnd that wraps',
      [Uint8Array.of(1), { width: 2, padEnd: -1 }],
      RangeError,
      /padEnd must be an integer from 0/,
    ],
    ['too large a result', [[1, 2], { width: 2 ** 31 - 1, padEnd: 0 }], RangeError, /at most 2147483647 elements/],
  ])('rejects %s', (_, args, ErrorClass, pattern) => {
    expectError(() => slidingWindow(...args), ErrorClass, pattern);
  });
});
