// Generates the TypeScript side of a module's Embind registrations: enum names, option types and struct marshalling.
import type { BoundFunction, BoundType, EnumType, Registrations, StructType } from './registrations.ts';

const HEADER = '// Generated from cpp/ by `npm run build`. Do not edit.';
/** What cpp/wasm/bindings.cc registers in every module. */
const COMMON_NAMES = new Set([
  'DType',
  'ErrorArgumentKind',
  'MODULE_REGION_BYTES',
  'DESCRIPTOR_ABSENT',
  'DESCRIPTOR_NUMBER',
  'DESCRIPTOR_ARRAY',
  'DESCRIPTOR_BYTES',
  'MAX_STAGED_BYTES',
  'CALL_FRAME_ADDRESS',
  'cast',
]);
/** Struct arguments are written from this address, in slot 0 of cmake/wasm.cmake. */
const ARGUMENTS_ADDRESS = 1024;

const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

function getAlignment(type: BoundType): number {
  if (type.kind === 'optional') return getAlignment(type.type);
  return type.kind === 'struct' ? Math.max(...type.fields.map((field) => getAlignment(field.type))) : type.size;
}

/** `sizeof`. libc++ lays out `std::optional<T>` as a T followed by a bool. */
function getSize(type: BoundType): number {
  if (type.kind === 'optional') return roundUp(getSize(type.type) + 1, getAlignment(type));
  if (type.kind !== 'struct') return type.size;
  let end = 0;
  for (const field of type.fields.toSorted((a, b) => a.offset - b.offset)) {
    if (field.offset !== roundUp(end, getAlignment(field.type))) {
      throw new Error(`${type.name} must register every member, but the one before ${field.name} is missing`);
    }
    end = field.offset + getSize(field.type);
  }
  return roundUp(end, getAlignment(type));
}

function formatType(type: BoundType): string {
  if (type.kind === 'optional') return `${formatType(type.type)} | undefined`;
  if (type.kind === 'enum') return `EnumCode<${type.name}>`;
  return type.kind === 'struct' ? type.name : type.kind;
}

/** The statements that store `value`, a JavaScript expression, at `address`. */
function formatStores(type: BoundType, value: string, address: number): string[] {
  if (type.kind === 'struct') {
    return type.fields.flatMap((field) => formatStores(field.type, `${value}.${field.name}`, address + field.offset));
  }
  if (type.kind === 'optional') {
    return [
      `view.setUint8(${address + getSize(type.type)}, ${value} === undefined ? 0 : 1);`,
      `if (${value} !== undefined) { ${formatStores(type.type, value, address).join(' ')} }`,
    ];
  }
  const number = type.kind === 'boolean' ? `${value} ? 1 : 0` : value;
  return [`view.set${type.storage}(${address}, ${number}${type.size > 1 ? ', true' : ''});`];
}

/** A wrapper that passes struct arguments by address, or nothing if the function has none. */
function formatWrapper({ name, parameters }: BoundFunction): string[] {
  let address = ARGUMENTS_ADDRESS;
  const stores: string[] = [];
  const args = parameters.map(({ name: parameter, type }) => {
    if (type.kind === 'optional') throw new Error(`${name}(${parameter}): std::optional must be a value_object field`);
    if (type.kind !== 'struct') return parameter;
    const start = address;
    stores.push(...formatStores(type, parameter, start));
    address += roundUp(getSize(type), 8);
    return start;
  });
  if (stores.length === 0) return [];
  return [
    `  ${name}(${parameters.map((parameter) => parameter.name).join(', ')}) {`,
    ...['const { view } = heap;', ...stores, `return raw.${name}(${args.join(', ')});`].map((line) => `    ${line}`),
    '  },',
  ];
}

/** `PadMode` becomes the type `PadMode` and the list `PAD_MODE_NAMES`, in which a name's index is its C++ value. */
function formatEnum({ name, values }: EnumType): string {
  const list = `${name.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toUpperCase()}_NAMES`;
  return `export const ${list} = ${JSON.stringify(values)} as const;\nexport type ${name} = (typeof ${list})[number];`;
}

function formatStruct({ name, fields }: StructType): string {
  const members = fields.map((field) => `  ${field.name}: ${formatType(field.type)};\n`);
  return `export interface ${name} {\n${members.join('')}}`;
}

function formatInterface(declaration: string, functions: BoundFunction[]): string {
  const methods = functions.map(({ name, parameters }) => {
    const list = parameters.map((parameter) => `${parameter.name}: ${formatType(parameter.type)}`);
    return `  ${name}(${list.join(', ')}): number;\n`;
  });
  return `export interface ${declaration} {\n${methods.join('')}}`;
}

function formatDeclarations({ enums, structs, constants }: Registrations, common: boolean): string[] {
  const isIncluded = ({ name }: { name: string }): boolean => COMMON_NAMES.has(name) === common;
  return [
    ...[...constants].flatMap(([name, value]) => (isIncluded({ name }) ? `export const ${name} = ${value};` : [])),
    ...enums.filter(isIncluded).map(formatEnum),
    ...structs.filter(isIncluded).map(formatStruct),
  ];
}

/** A `switch` on constants, because every call converts several dtypes, and a loop or a Map is slower. */
function formatDTypeCodeFunction({ enums }: Registrations): string {
  const names = enums.find(({ name }) => name === 'DType')?.values ?? [];
  const cases = names.map((name, code) => `    case '${name}': return ${code} as EnumCode<DType>;\n`);
  return `/** The dtype's value in C++. */
export function getDTypeCode(dtype: DType): EnumCode<DType> {\n  switch (dtype) {\n${cases.join('')}  }\n}`;
}

/** js/prebuilt/common.ts, from the registrations of any module. */
export function generateCommonBindings(registrations: Registrations): string {
  const functions = registrations.functions.filter(({ name }) => COMMON_NAMES.has(name));
  return `${[
    HEADER,
    '/** The C++ value of an enum whose names are `Name`. */\nexport type EnumCode<Name> = number & { readonly name: Name };',
    ...formatDeclarations(registrations, true),
    formatDTypeCodeFunction(registrations),
    formatInterface('CommonBindings', functions),
  ].join('\n\n')}\n`;
}

/** js/prebuilt/`name`.ts. The module `ctc_shapes` exports `ctcShapesModule` and `CtcShapesBindings`. */
export function generateModuleBindings(name: string, registrations: Registrations): string {
  const camelCase = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const bindings = `${camelCase[0].toUpperCase()}${camelCase.slice(1)}Bindings`;
  const functions = registrations.functions.filter((bound) => !COMMON_NAMES.has(bound.name));
  const wrappers = functions.flatMap(formatWrapper);
  const createWrappers = wrappers.length > 0 ? `, (raw, heap) => ({\n${wrappers.join('\n')}\n})` : '';
  const body = [
    ...formatDeclarations(registrations, false),
    formatInterface(`${bindings} extends CommonBindings`, functions),
    `/** @internal */\nexport const ${camelCase}Module = /* @__PURE__ */ defineModule<${bindings}>(encodedBytes${createWrappers});`,
  ].join('\n\n');
  const commonTypes = ['CommonBindings', 'DType', 'EnumCode'].filter((type) => new RegExp(`\\b${type}\\b`).test(body));
  return `${HEADER}
import { defineModule } from '../runtime/module.js';
import type { ${commonTypes.join(', ')} } from './common.js';
import encodedBytes from './${name}.wasm';

${body}
`;
}
