import { getBuffer, getByteLength, getByteOffset } from '../core/array-fields.js';
import type { TypedArray } from '../core/dtype.js';
import type { Call } from './call.js';
import type { Engine } from './engine.js';
import { TENSORS_START } from './heap.js';

/** Where a zero-copy array is. */
export interface Location {
  engine: Engine;
  address: number;
  byteLength: number;
}

/** An engine lives as long as any view of its heap. */
const enginesByBuffer = new WeakMap<ArrayBufferLike, Engine>();
/** Reading an array's `buffer` takes 35 ns, so the locations of the arrays that the library creates are cached. */
const locationsByArray = new WeakMap<TypedArray, Location>();

/** Registers a view of an engine's tensor region, and with it every other view of that region. */
export function registerArray(engine: Engine, data: TypedArray): void {
  enginesByBuffer.set(engine.heap.buffer, engine);
  locationsByArray.set(data, { engine, address: getByteOffset(data), byteLength: getByteLength(data) });
}

function findLocation(data: TypedArray): Location | undefined {
  // The offset rules most arrays out.
  const address = getByteOffset(data);
  if (address < TENSORS_START) return undefined;
  const cached = locationsByArray.get(data);
  if (cached) return cached;
  const engine = enginesByBuffer.get(getBuffer(data));
  const byteLength = getByteLength(data);
  return engine && address + byteLength <= engine.heap.scratchStart ? { engine, address, byteLength } : undefined;
}

/** Sets the call's `locations` and `outLocation`, and returns the engine of the largest zero-copy tensor, if any. */
export function findWorkspaceEngine(call: Call): Engine | undefined {
  const { operands, out } = call;
  let largest: Location | undefined;
  if (out !== undefined) largest = call.outLocation = findLocation(out.data);
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand === undefined || typeof operand === 'number' || Array.isArray(operand)) continue;
    const location = findLocation(operand.data);
    if (location === undefined) continue;
    call.locations ??= new Array(operands.length);
    call.locations[index] = location;
    if (largest === undefined || location.byteLength > largest.byteLength) largest = location;
  }
  return largest?.engine;
}
