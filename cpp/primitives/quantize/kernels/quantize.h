#pragma once

#include <cstddef>
#include <cstdint>

#include "primitives/quantize/types.h"

namespace tensorlane::inline quantize {

// output = saturate(round(input / scale) + zero_point), dividing in float32. NaN gives the saturated zero point.
// `dtype` has at most 16 bits and is written as GetUnpackedDType(dtype). Zero points must satisfy IsNarrowZeroPoint.
void QuantizeNarrow(const float* input, size_t count, const ParameterRuns& runs, RoundingMode rounding_mode,
                    DType dtype, void* output);

// The same for any zero point and range, with ties away from zero and the sum rounded to float32.
void QuantizeWide(const float* input, size_t count, float scale, int32_t zero_point, QuantizedRange range,
                  int32_t* output);

}  // namespace tensorlane::inline quantize
