import { fill, full, type NumericDType } from 'tensorlane';

const FLOAT_DTYPES: NumericDType[] = ['float64', 'float32', 'float16'];
const INTEGER_DTYPES: NumericDType[] = ['int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'];

export function fillEachDType(value: number | bigint) {
  // Older browsers have no Float16Array.
  const floatDTypes = FLOAT_DTYPES.filter((dtype) => dtype !== 'float16' || 'Float16Array' in globalThis);
  return [...floatDTypes, 'bool' as const, ...INTEGER_DTYPES].map((dtype) => fill(full([1], 0, { dtype }), value));
}
