// The few fields of ONNX's protobuf schema that a model of one node needs.
import type { StoredDType, TensorFields } from 'tensorlane';

type Data = TensorFields<StoredDType>;

/** Integers, lists of them, and strings. */
export type Attributes = Record<string, number | readonly number[] | string | undefined>;

export const ONNX_TYPES: Record<StoredDType, number> = {
  float32: 1,
  uint8: 2,
  int8: 3,
  uint16: 4,
  int16: 5,
  int32: 6,
  int64: 7,
  bool: 9,
  float16: 10,
  float64: 11,
  uint32: 12,
  uint64: 13,
  uint4: 21,
  int4: 22,
};

function encodeVarint(value: number): number[] {
  const bytes: number[] = [];
  let remaining = BigInt.asUintN(64, BigInt(value));
  for (; remaining > 127n; remaining >>= 7n) bytes.push(Number(remaining & 127n) | 128);
  return [...bytes, Number(remaining)];
}

const encodeInteger = (field: number, value: number): number[] => [...encodeVarint(field << 3), ...encodeVarint(value)];
const encodeMessage = (field: number, ...parts: number[][]): number[] => {
  const body = parts.flat();
  return encodeVarint((field << 3) | 2).concat(encodeVarint(body.length), body);
};
const encodeText = (field: number, value: string): number[] =>
  encodeMessage(field, [...new TextEncoder().encode(value)]);

function encodeAttribute(name: string, value: NonNullable<Attributes[string]>): number[] {
  if (typeof value === 'number')
    return encodeMessage(5, encodeText(1, name), encodeInteger(3, value), encodeInteger(20, 2));
  if (typeof value === 'string')
    return encodeMessage(5, encodeText(1, name), encodeText(4, value), encodeInteger(20, 3));
  return encodeMessage(5, encodeText(1, name), ...value.map((entry) => encodeInteger(8, entry)), encodeInteger(20, 7));
}

function encodeGraphInput(name: string, { dtype, shape }: Data): number[] {
  const dims = encodeMessage(2, ...shape.map((size) => encodeMessage(1, encodeInteger(1, size))));
  return encodeMessage(
    11,
    encodeText(1, name),
    encodeMessage(2, encodeMessage(1, encodeInteger(1, ONNX_TYPES[dtype]), dims)),
  );
}

function encodeInitializer(name: string, { dtype, shape, data }: Data): number[] {
  const bytes = Array.from(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  return encodeMessage(
    5,
    ...shape.map((size) => encodeInteger(1, size)),
    encodeInteger(2, ONNX_TYPES[dtype]),
    encodeText(8, name),
    encodeMessage(9, bytes),
  );
}

export interface OnnxNode {
  op: string;
  /** Fed on each run, as `x0`, `x1`, … */
  inputs: Data[];
  /** The node's further inputs, stored in the model. */
  constants?: Data[];
  attributes?: Attributes;
  /** The number of outputs, named `y0`, `y1`, … Default 1. */
  outputs?: number;
  /** Default 21. */
  opset?: number;
}

export function createOnnxModel({
  op,
  inputs,
  constants = [],
  attributes = {},
  outputs = 1,
  opset = 21,
}: OnnxNode): Uint8Array {
  const outputNames = Array.from({ length: outputs }, (_, i) => `y${i}`);
  const node = encodeMessage(
    1,
    ...[...inputs, ...constants].map((_, i) => encodeText(1, `x${i}`)),
    ...outputNames.map((name) => encodeText(2, name)),
    encodeText(4, op),
    ...Object.entries(attributes).map(([name, value]) => (value === undefined ? [] : encodeAttribute(name, value))),
  );
  const graph = encodeMessage(
    7,
    node,
    encodeText(2, op),
    ...constants.map((constant, i) => encodeInitializer(`x${inputs.length + i}`, constant)),
    ...inputs.map((input, i) => encodeGraphInput(`x${i}`, input)),
    ...outputNames.map((name) => encodeMessage(12, encodeText(1, name))),
  );
  return Uint8Array.from(encodeInteger(1, 10).concat(graph, encodeMessage(8, encodeInteger(2, opset))));
}
