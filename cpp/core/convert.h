// Implemented in cpp/simd.
#pragma once

#include <cstddef>

#include "core/dtype.h"

namespace tensorlane::inline core {

// Converts `count` values between any two dtypes but string. `input` and `output` must not overlap.
//
// Integer to integer wraps. Float to integer truncates and wraps, with NaN and Infinity giving 0. To a float is to
// nearest, ties to even, rounding once. To bool is non-zero. A spare nibble is written as 0.
void Convert(const void* input, DType input_dtype, void* output, DType output_dtype, size_t count);

}  // namespace tensorlane::inline core
