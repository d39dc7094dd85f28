// Reads a module's Embind registrations, by instantiating it with imports that record them.
import { createImports } from '../../js/runtime/imports.ts';

/** The suffix of a `DataView` setter. */
export type Storage = `${'Int' | 'Uint'}${8 | 16 | 32}` | `Float${32 | 64}`;

export type ScalarType = { kind: 'number' | 'boolean'; size: number; storage: Storage };
export type EnumType = { kind: 'enum'; size: number; storage: Storage; name: string; values: string[] };
export type StructType = { kind: 'struct'; name: string; fields: { name: string; offset: number; type: BoundType }[] };
export type BoundType = ScalarType | EnumType | StructType | { kind: 'optional'; type: BoundType };

export interface BoundFunction {
  name: string;
  parameters: { name: string; type: BoundType }[];
}

export interface Registrations {
  enums: EnumType[];
  structs: StructType[];
  constants: Map<string, number>;
  functions: BoundFunction[];
}

const MAX_PAGES = 32768;

export function readRegistrations(bytes: Uint8Array<ArrayBuffer>): Registrations {
  const memory = new WebAssembly.Memory({ initial: 1024, maximum: MAX_PAGES });
  const heap = Buffer.from(memory.buffer);
  const readString = (address: number): string => heap.toString('utf8', address, heap.indexOf(0, address));
  const getIntegerStorage = (size: number, signed: boolean): Storage =>
    `${signed ? 'Int' : 'Uint'}${8 * size}` as Storage;

  const types = new Map<number, BoundType>();
  const constants = new Map<string, number>();
  const functions: BoundFunction[] = [];
  // A type may be used before it is registered, so uses are resolved last.
  const resolvers: (() => void)[] = [];
  const optionalValueIds = new Map<number, number>();
  const getType = (id: number, user: string): BoundType => {
    const valueId = optionalValueIds.get(id);
    const type = valueId ? ({ kind: 'optional', type: getType(valueId, user) } as const) : types.get(id);
    if (type) return type;
    throw new Error(`${user} must be a bool, a number, or registered by enum_, value_object or register_optional`);
  };

  const recorders: Record<string, (...args: number[]) => void> = {
    _embind_register_bool: (id) => types.set(id, { kind: 'boolean', size: 1, storage: 'Uint8' }),
    _embind_register_integer: (id, _name, size, min) =>
      types.set(id, { kind: 'number', size, storage: getIntegerStorage(size, min < 0) }),
    _embind_register_float: (id, _name, size) =>
      types.set(id, { kind: 'number', size, storage: size === 4 ? 'Float32' : 'Float64' }),
    _embind_register_enum: (id, name, size, signed) => {
      const storage = getIntegerStorage(size, signed !== 0);
      types.set(id, { kind: 'enum', size, storage, name: readString(name), values: [] });
    },
    _embind_register_enum_value: (id, name, value) => {
      const type = types.get(id) as EnumType;
      if (value !== type.values.length) throw new Error(`${type.name} must register its values in order, from 0`);
      type.values.push(readString(name));
    },
    _embind_register_optional: (id, valueId) => optionalValueIds.set(id, valueId),
    _embind_register_value_object: (id, name) => types.set(id, { kind: 'struct', name: readString(name), fields: [] }),
    // The getter's context is a pointer to a pointer to member, which is the field's byte offset.
    _embind_register_value_object_field: (id, nameAddress, typeId, _signature, _getter, context) => {
      const struct = types.get(id) as StructType;
      const name = readString(nameAddress);
      const offset = heap.readInt32LE(context);
      resolvers.push(() => struct.fields.push({ name, offset, type: getType(typeId, `${struct.name}.${name}`) }));
    },
    _embind_register_constant: (name, _id, value) => constants.set(readString(name), value),
    _embind_register_function: (signatureAddress, typeCount, typeIds) => {
      const [name, ...names] = readString(signatureAddress).match(/\w+/g) as string[];
      // The first type is the return type.
      const ids = Array.from({ length: typeCount - 1 }, (_, index) => heap.readUint32LE(typeIds + 4 * (index + 1)));
      if (names.length !== ids.length) throw new Error(`${name} must name its ${ids.length} parameters: "${name}(…)"`);
      resolvers.push(() => {
        if (functions.some((other) => other.name === name)) throw new Error(`${name} is registered twice`);
        const parameters = ids.map((id, index) => ({
          name: names[index],
          type: getType(id, `${name}(${names[index]})`),
        }));
        functions.push({ name, parameters });
      });
    },
  };

  const module = new WebAssembly.Module(bytes);
  const { exports } = new WebAssembly.Instance(module, createImports({ ...recorders, memory }, {}));
  (exports._initialize as () => void)();
  for (const resolve of resolvers) resolve();

  const boundTypes = [...types.values()];
  return {
    enums: boundTypes.filter((type) => type.kind === 'enum'),
    structs: boundTypes.filter((type) => type.kind === 'struct'),
    constants,
    functions,
  };
}
