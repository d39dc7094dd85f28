// `dtype` is float32 or float64.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::pooling {

// FindPeakCandidates may write this many indices past `max_count`.
constexpr size_t kCandidateOverrun = 32;

// Writes the indices of the `values` that are above `threshold`, in ascending order, and returns their count. If
// `maxima` is not null, a value must also equal its entry there. Stops as soon as the count exceeds `max_count`.
size_t FindPeakCandidates(const void* values, const void* maxima, DType dtype, size_t count, double threshold,
                          size_t max_count, uint32_t* indices);

// Whether every element of a window is at most `value`, and so is not NaN. `row_stride` counts elements.
bool IsWindowMaximum(const void* window, DType dtype, size_t height, size_t width, size_t row_stride, double value);

}  // namespace tensorlane::pooling
