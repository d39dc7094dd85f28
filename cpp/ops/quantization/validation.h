#pragma once

#include "core/source.h"
#include "core/status.h"

namespace tensorlane::quantization {

enum class Direction { kQuantize, kDequantize };

// Requires every scale to be finite in float32, and for kQuantize also non-zero.
Status CheckScales(const Source& scales, Direction direction);

// Requires every value to be an integer in the range of `dtype`.
Status CheckQuantizedValues(const char* name, const Source& values, DType dtype);

}  // namespace tensorlane::quantization
