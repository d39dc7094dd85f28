#pragma once

#include <cstddef>
#include <cstdint>

#include "primitives/quantize/types.h"

namespace tensorlane::quantization {

constexpr size_t kMaxExpandedRunLength = 8;

// Writes one scale and zero point for each of the first `count` elements of `runs`, whose run_length is at most
// kMaxExpandedRunLength. Both outputs need that many spare elements.
void ExpandShortRuns(const ParameterRuns& runs, size_t count, float* scales, int32_t* zero_points);

}  // namespace tensorlane::quantization
