// Averages float32 windows at stride 1 along a row, in a time that grows slowly with their width.
#pragma once

#include <cstddef>

#include "simd/loops.h"

namespace tensorlane::pooling {

// A window is a sequence of groups of this many pixels, and a last group of 1 to this many.
constexpr size_t kGroupSize = 4;

// Lengths count floats. Each row may be read and written GetWideSumOverrun floats past its end, and so may
// `column_divisors` be read.
struct WideSumParams {
  // The start of the first window of a row whose padding is materialized.
  const float* input;
  float* output;
  size_t output_length;
  size_t channel_count;
  size_t kernel_size;
  const float* column_divisors;
  float row_divisor;
  // Two buffers of output_length + kernel_size * channel_count + GetWideSumOverrun floats.
  float* group_sums;
  float* last_group_sums;
};

constexpr size_t GetWideSumOverrun(size_t channel_count) { return 5 * kGroupSize * channel_count + 4 * kLanes<float>; }

// Returns true if a sum may be non-finite.
bool AverageWideWindows(const WideSumParams& params);

}  // namespace tensorlane::pooling
