// The windows, twiddle factors and filters that the C++ builds on the first call with a configuration. They are stored
// in one WebAssembly memory, in which later calls run, so that no call copies them.
import type { Tensor, TensorFields } from '../../core/tensor.js';
import type { CommonBindings } from '../../prebuilt/common.js';
import type { Out, StoredTensor } from '../../runtime/call.js';
import type { Invoke } from '../../runtime/engine.js';
import type { NativeModule } from '../../runtime/module.js';
import { createPersistentTensor } from '../../runtime/persistent-tensor.js';
import { run, runOne } from '../../runtime/run.js';

/** 16 MiB, of which only the used pages are committed. Typical tables take 10 to 250 kB, and the largest 5 MB. */
const ARENA_LENGTH = 2 ** 22;
const ALIGNMENT = 16;
const MAX_ENTRY_COUNT = 32;

/** The kind of tables, then every parameter that they depend on. */
export type TableKey = readonly (string | number | boolean)[];

/** A block of tables. It keeps its arena alive, so a stream can hold it after its eviction. */
export interface Tables {
  key: TableKey;
  arena: TensorFields<'int32'>;
  offset: number;
  operand: TensorFields<'int32'>;
  /** The array of which `operand` is a view. Growth of the arena's memory replaces it. */
  viewedData: Int32Array | undefined;
}

let arena: TensorFields<'int32'> | undefined;
let usedLength = 0;
/** The newest is first. */
let entries: Tables[] = [];

function findTables(key: TableKey): Tables | undefined {
  for (let index = 0; index < entries.length; index++) {
    const candidate = entries[index].key;
    let matchCount = 0;
    while (matchCount < key.length && candidate[matchCount] === key[matchCount]) matchCount++;
    if (matchCount === key.length) return entries[index];
  }
  return undefined;
}

function storeTables(op: string, key: TableKey, operand: TensorFields<'int32'>): void {
  const { length } = operand.data;
  if (!arena || usedLength + length > ARENA_LENGTH) {
    arena = createPersistentTensor(op, 'int32', ARENA_LENGTH);
    usedLength = 0;
    entries = [];
  }
  arena.data.set(operand.data, usedLength);
  entries.unshift({ key, arena, offset: usedLength, operand, viewedData: undefined });
  entries.length = Math.min(entries.length, MAX_ENTRY_COUNT);
  usedLength += Math.ceil(length / ALIGNMENT) * ALIGNMENT;
}

/** The tables as operand 1 of a binding. */
export function getTablesOperand(tables: Tables): StoredTensor {
  const { data } = tables.arena;
  if (tables.viewedData !== data) {
    tables.operand.data = data.subarray(tables.offset, tables.offset + tables.operand.shape[0]);
    tables.viewedData = data;
  }
  return tables.operand;
}

/** Runs a binding with the operands of cpp/ops/audio/operands.h, and caches the tables if it builds them. */
export function runWithTables<Bindings extends CommonBindings>(
  op: string,
  module: NativeModule<Bindings>,
  key: TableKey,
  input: StoredTensor,
  invoke: Invoke<Bindings>,
  out?: Out,
  window?: StoredTensor,
): Tensor<'float32'> {
  const tables = findTables(key);
  if (tables) return runOne(op, module, [input, getTablesOperand(tables), window], invoke, out);
  const results = run(op, module, [input, undefined, window], invoke, out);
  storeTables(op, key, results[1] as TensorFields<'int32'>);
  return results[0] as Tensor<'float32'>;
}

/** The tables of a binding, which runs on no samples and so validates its options. */
export function loadTables<Bindings extends CommonBindings>(
  op: string,
  module: NativeModule<Bindings>,
  key: TableKey,
  invoke: Invoke<Bindings>,
): Tables {
  runWithTables(op, module, key, { dtype: 'float32', shape: [0], data: new Float32Array(0) }, invoke);
  return findTables(key) as Tables;
}
