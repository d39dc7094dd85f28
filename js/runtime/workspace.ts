import { getStorageArrayType, getStoredLength, STORED_DTYPES, type StoredDType } from '../core/dtype.js';
import { allocateOrThrow, createRangeError, formatList } from '../core/errors.js';
import { parseEnum, parseInt32, parseShape } from '../core/guards.js';
import { parseOptions } from '../core/options.js';
import { countElements, type Tensor } from '../core/tensor.js';
import { exposeData } from '../core/typed-array.js';
import { Engine } from './engine.js';
import { Heap, MAX_HEAP_BYTES, TENSORS_START } from './heap.js';
import { requireSimd } from './module.js';
import { registerArray } from './workspace-registry.js';

/** Options of {@link createWorkspace}. */
export interface WorkspaceOptions {
  /** The total size of the tensors to come, each rounded up to 64 bytes. */
  bytes: number;
}

/** WebAssembly memory for zero-copy calls. */
export interface Workspace {
  /** A zeroed tensor whose `data` lies in the workspace. Pass it to ops as an input or as `out`. */
  tensor<D extends StoredDType>(dtype: D, shape: readonly number[]): Tensor<D>;
}

const ALIGNMENT = 64;
// Pages that are never touched cost only address space.
const SCRATCH_BYTES = 15 * 2 ** 20;
/** Leaves room for the modules and for scratch. */
const MAX_BYTES = MAX_HEAP_BYTES - 24 * 2 ** 20;

/**
 * Reserves memory for tensors that ops read and write in place. Their views never detach, they mix freely with other
 * arrays and workspaces, and the memory is collected with the last reference.
 *
 * @example
 * const workspace = createWorkspace({ bytes: 5 << 20 });
 * const x = workspace.tensor('float32', [1 << 20]);
 * const out = workspace.tensor('uint8', [1 << 20]);
 * quantize(x, { scale: 0.1, dtype: 'uint8', out });
 */
export function createWorkspace(options: WorkspaceOptions): Workspace {
  const op = 'createWorkspace';
  const bytes = parseInt32(op, 'bytes', parseOptions(op, options, ['bytes']).bytes);
  if (bytes < 0 || bytes > MAX_BYTES) throw createRangeError(op, 'bytes', `be from 0 to ${MAX_BYTES}`, bytes);

  requireSimd();
  const heap = allocateOrThrow(op, `${bytes} bytes`, () => new Heap(bytes, SCRATCH_BYTES));
  const engine = new Engine(heap);

  let usedBytes = 0;
  return {
    tensor<D extends StoredDType>(dtype: D, shape: readonly number[]): Tensor<D> {
      const op = 'workspace.tensor';
      const Type = getStorageArrayType(parseEnum(op, 'dtype', dtype, STORED_DTYPES));
      const sizes = parseShape(op, 'shape', shape);
      const length = getStoredLength(dtype, countElements(sizes));
      const tensorBytes = Math.ceil((length * Type.BYTES_PER_ELEMENT) / ALIGNMENT) * ALIGNMENT;
      if (usedBytes + tensorBytes > bytes) {
        const received = `${dtype} ${formatList(sizes)}, which takes ${tensorBytes}`;
        throw createRangeError(op, 'shape', `fit the ${bytes - usedBytes} bytes left of ${bytes}`, received);
      }
      const data = exposeData(op, dtype, new Type(heap.buffer, TENSORS_START + usedBytes, length));
      registerArray(engine, data);
      usedBytes += tensorBytes;
      return { dtype, shape: sizes, data } as Tensor<D>;
    },
  };
}
