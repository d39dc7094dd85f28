import { copyArray } from '../core/array-fields.js';
import { STORED_DTYPES, type StoredDType } from '../core/dtype.js';
import type { Tensor } from '../core/tensor.js';
import { exposeData } from '../core/typed-array.js';
import type { CommonBindings } from '../prebuilt/common.js';
import type { Call, Operand, Out, StoredTensor } from './call.js';
import {
  getResultCount,
  getResultDescriptor,
  isOpen,
  readDTypeCode,
  readShape,
  readStagingAddress,
  readStoredLength,
} from './call-frame.js';
import { Engine, type Invoke } from './engine.js';
import { Heap } from './heap.js';
import { findResultArray } from './host.js';
import { type NativeModule, requireSimd } from './module.js';
import { allocateCopy, allocateZeros } from './results.js';
import { findWorkspaceEngine } from './workspace-registry.js';

/**
 * A WebAssembly memory cannot shrink, so the shared engine is held weakly once it has grown past this: later calls
 * reuse it until the garbage collector frees it.
 */
const MAX_RETAINED_HEAP_BYTES = 64 * 2 ** 20;

/** The engine for JavaScript-heap typed arrays. */
let sharedEngine: Engine | undefined;
let largeSharedEngine: WeakRef<Engine> | undefined;

function createSharedEngine(): Engine {
  requireSimd();
  const heap = new Heap(0);
  const engine = new Engine(heap);
  heap.onGrow = () => {
    if (heap.buffer.byteLength <= MAX_RETAINED_HEAP_BYTES) return;
    sharedEngine = undefined;
    largeSharedEngine = new WeakRef(engine);
  };
  sharedEngine = engine;
  return engine;
}

function createCall(op: string, operands: readonly Operand[], out: Out | undefined): Call {
  return { op, operands, out, resultArrays: undefined, locations: undefined, outLocation: undefined };
}

/** Returns the heap whose call frame describes the results. */
function execute<B extends CommonBindings>(call: Call, module: NativeModule<B>, invoke: Invoke<B>): Heap {
  const workspaceEngine = findWorkspaceEngine(call);
  if (workspaceEngine !== undefined) {
    if (workspaceEngine.tryExecute(call, module, invoke)) return workspaceEngine.heap;
    // A workspace cannot grow, so a call that needs more scratch than it has restarts in the shared engine.
    call.resultArrays = undefined;
  }
  const engine = sharedEngine ?? largeSharedEngine?.deref() ?? createSharedEngine();
  if (engine.tryExecute(call, module, invoke)) return engine.heap;
  throw new RangeError(`${call.op}: not enough WebAssembly memory for this input`);
}

function readResult(heap: Heap, call: Call, index: number): StoredTensor {
  const { words } = heap;
  const { op, out } = call;
  const descriptor = getResultDescriptor(index);
  const dtypeCode = readDTypeCode(words, descriptor);
  const length = readStoredLength(words, descriptor);
  const address = readStagingAddress(words, descriptor);
  const shape = readShape(words, descriptor);
  const dtype = STORED_DTYPES[dtypeCode];
  const staged = address === 0 ? undefined : heap.getRange(index, dtypeCode, address, length);
  if (index === 0 && out !== undefined) {
    if (staged !== undefined) copyArray(out.data, staged, 0);
    return { dtype, shape, data: out.array };
  }
  const data =
    staged === undefined
      ? (findResultArray(call, index) ?? allocateZeros(op, dtypeCode, length))
      : allocateCopy(op, dtypeCode, staged);
  return { dtype, shape, data: exposeData(op, dtype, data) };
}

/**
 * Runs one binding of `module`, and returns the results that it opened, in order. The binding finds `operands` by
 * index. Finish all validation first: `invoke` only passes values on, and may run twice.
 */
export function run<B extends CommonBindings>(
  op: string,
  module: NativeModule<B>,
  operands: readonly Operand[],
  invoke: Invoke<B>,
  out?: Out,
): StoredTensor[] {
  const call = createCall(op, operands, out);
  const heap = execute(call, module, invoke);
  const results: StoredTensor[] = new Array(getResultCount(heap.words));
  for (let index = 0; index < results.length; index++) {
    if (isOpen(heap.words, getResultDescriptor(index))) results[index] = readResult(heap, call, index);
  }
  return results;
}

/** {@link run}, for a binding with one result, whose dtype the caller knows. */
export function runOne<D extends StoredDType, B extends CommonBindings>(
  op: string,
  module: NativeModule<B>,
  operands: readonly Operand[],
  invoke: Invoke<B>,
  out?: Out,
): Tensor<D> {
  const call = createCall(op, operands, out);
  return readResult(execute(call, module, invoke), call, 0) as Tensor<D>;
}

/** Runs a binding that opens its results and writes nothing, and returns their shapes. */
export function runForShapes<B extends CommonBindings>(
  op: string,
  module: NativeModule<B>,
  operands: readonly Operand[],
  invoke: Invoke<B>,
): number[][] {
  const { words } = execute(createCall(op, operands, undefined), module, invoke);
  const shapes: number[][] = new Array(getResultCount(words));
  for (let index = 0; index < shapes.length; index++) shapes[index] = readShape(words, getResultDescriptor(index));
  return shapes;
}
