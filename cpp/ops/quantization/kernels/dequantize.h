#pragma once

#include <cstddef>

#include "primitives/quantize/types.h"

namespace tensorlane::quantization {

// output = float32(input - zero_point) * scale, where the difference is exact. `dtype` is an unpacked quantized dtype.
// Unless it is int32, zero points must satisfy IsNarrowZeroPoint.
void DequantizeRuns(const void* input, DType dtype, size_t count, const ParameterRuns& runs, float* output);

// The same for int32 with every zero point 0.
void DequantizeSymmetricInt32(const int32_t* input, size_t count, const ParameterRuns& runs, float* output);

}  // namespace tensorlane::quantization
