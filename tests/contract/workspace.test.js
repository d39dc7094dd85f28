import { cast, createWorkspace, full, maxPool, quantize, softmax, topK } from 'tensorlane';
import { expectError } from '../support/errors.js';
import { expectSameResult } from '../support/memory-kinds.js';
import { createRandom } from '../support/random.js';
import { expectTensor } from '../support/values.js';

test('tensors are zeroed, disjoint, and counted in multiples of 64 bytes', () => {
  const workspace = createWorkspace({ bytes: 192 });
  workspace.tensor('uint8', [65]).data.fill(9);
  expectError(() => workspace.tensor('float32', [17]), RangeError, '64 bytes left', '128');
  expectTensor(workspace.tensor('int4', [2, 64]), 'int4', [2, 64], Array(128).fill(0));
  expectError(() => workspace.tensor('bool', []), RangeError, '0 bytes left');
  expectTensor(workspace.tensor('float64', [0]), 'float64', [0], []);
});

test('bad sizes and dtypes are rejected', () => {
  for (const bytes of [-1, 2 ** 31 - 1, 2 ** 40]) expectError(() => createWorkspace({ bytes }), RangeError, 'bytes');
  expectError(() => createWorkspace({}), TypeError, 'bytes');
  expectError(() => createWorkspace({ bytes: 64 }).tensor('string', [1]), RangeError, 'dtype');
});

test('inputs and `out` mix across workspaces and JavaScript-heap arrays', () => {
  const allocators = [
    createWorkspace({ bytes: 1 << 22 }),
    createWorkspace({ bytes: 1 << 22 }),
    { tensor: (dtype, shape) => full(shape, 0, { dtype }) },
  ];
  const values = createRandom(6).tensor('float32', [70_001]);
  const options = { scale: 0.7, dtype: 'int8' };
  for (const source of allocators) {
    for (const destination of allocators) {
      const x = cast(values, { dtype: 'float32', out: source.tensor('float32', values.shape) });
      expectSameResult(
        quantize(x, { ...options, out: destination.tensor('int8', values.shape) }),
        quantize(values, options),
      );
    }
  }
});

test('a result without `out` is not in the workspace', () => {
  const x = createWorkspace({ bytes: 64 }).tensor('float32', [4]);
  expect(cast(x, { dtype: 'float32' }).data.buffer.byteLength).toBe(16);
});

test('a call that needs more scratch than a workspace has is still right, and detaches nothing', () => {
  const count = 3_000_000;
  const x = createWorkspace({ bytes: 4 * count }).tensor('int32', [count]);
  for (let i = 0; i < count; i++) x.data[i] = i;
  const { indices } = topK(x, { k: count });
  expect(indices.data.every((index, rank) => index === count - 1 - rank)).toBe(true);
  expect(x.data.at(-1)).toBe(count - 1);
});

test('workspaces need no freeing, even in a synchronous loop', () => {
  for (let i = 0; i < 300; i++) expect(createWorkspace({ bytes: 1 << 20 }).tensor('uint8', [1]).data[0]).toBe(0);
});

test('one workspace serves several modules, and keeps its tensors when each is first loaded', () => {
  const workspace = createWorkspace({ bytes: 1 << 20 });
  const values = createRandom(8).tensor('float32', [1, 4, 64, 64], { spread: 3 });
  const runPipeline = (allocate) => {
    const x = cast(values, { dtype: 'float32', out: allocate('float32', values.shape) });
    const pooled = maxPool(x, { kernelShape: [2, 2], out: allocate('float32', [1, 4, 63, 63]) });
    const scores = softmax(pooled, { out: allocate('float32', pooled.shape) });
    return [x, pooled, quantize(scores, { scale: 1 / 255, dtype: 'uint8', out: allocate('uint8', pooled.shape) })];
  };
  expectSameResult(
    runPipeline(workspace.tensor),
    runPipeline(() => undefined),
  );
});

test('float16 tensors hold a Float16Array', () => {
  expect(createWorkspace({ bytes: 64 }).tensor('float16', [2]).data).toEqual(Float16Array.of(0, 0));
});
