#pragma once

#include <cstddef>

#include "primitives/quantize/types.h"

namespace tensorlane::quantization {

// Each returns the index of the first matching value, or `count` if there is none.
size_t FindNonFinite(const float* values, size_t count);
size_t FindZero(const float* values, size_t count);
// A value that is fractional or outside `range`.
size_t FindUnrepresentable(const double* values, size_t count, QuantizedRange range);

// Extends [min, max], which must contain 0, to contain `values`. Returns false if any is NaN or infinite.
bool ExtendRange(const float* values, size_t count, float& min, float& max);

}  // namespace tensorlane::quantization
