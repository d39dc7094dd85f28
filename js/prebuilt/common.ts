// Generated from cpp/ by `npm run build`. Do not edit.

/** The C++ value of an enum whose names are `Name`. */
export type EnumCode<Name> = number & { readonly name: Name };

export const DESCRIPTOR_ABSENT = 0;

export const DESCRIPTOR_NUMBER = 1;

export const DESCRIPTOR_ARRAY = 2;

export const DESCRIPTOR_BYTES = 80;

export const MAX_STAGED_BYTES = 4096;

export const CALL_FRAME_ADDRESS = 64;

export const MODULE_REGION_BYTES = 8388608;

export const DTYPE_NAMES = ["float32","float64","float16","int8","uint8","int16","uint16","int32","uint32","int64","uint64","bool","int4","uint4","string"] as const;
export type DType = (typeof DTYPE_NAMES)[number];

export const ERROR_ARGUMENT_KIND_NAMES = ["number","text","dtype","listStart","listEnd"] as const;
export type ErrorArgumentKind = (typeof ERROR_ARGUMENT_KIND_NAMES)[number];

/** The dtype's value in C++. */
export function getDTypeCode(dtype: DType): EnumCode<DType> {
  switch (dtype) {
    case 'float32': return 0 as EnumCode<DType>;
    case 'float64': return 1 as EnumCode<DType>;
    case 'float16': return 2 as EnumCode<DType>;
    case 'int8': return 3 as EnumCode<DType>;
    case 'uint8': return 4 as EnumCode<DType>;
    case 'int16': return 5 as EnumCode<DType>;
    case 'uint16': return 6 as EnumCode<DType>;
    case 'int32': return 7 as EnumCode<DType>;
    case 'uint32': return 8 as EnumCode<DType>;
    case 'int64': return 9 as EnumCode<DType>;
    case 'uint64': return 10 as EnumCode<DType>;
    case 'bool': return 11 as EnumCode<DType>;
    case 'int4': return 12 as EnumCode<DType>;
    case 'uint4': return 13 as EnumCode<DType>;
    case 'string': return 14 as EnumCode<DType>;
  }
}

export interface CommonBindings {
  cast(dtype: EnumCode<DType>, isHostVectorized: boolean): number;
}
