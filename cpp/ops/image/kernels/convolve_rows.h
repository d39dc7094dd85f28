// Pillow's vertical pass. Rows are `row_bytes` apart, which is a positive multiple of kBlockSize. A window with an odd
// tap count reads one more row, with weight 0.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/image/kernels/weights.h"

namespace tensorlane::image {

// Writes the rounded and clamped weighted sum of the window that starts at `rows`.
void ConvolveRows(const uint8_t* rows, size_t row_bytes, const WindowWeights* weights, uint8_t* output);

// Adds one chunk of a long window to `sums`, which has an entry per byte of a row.
void AccumulateRows(const uint8_t* rows, size_t row_bytes, const WindowWeights* weights, int32_t* sums);

// Rounds and clamps the `count` sums of a long window of either pass. `count` is a multiple of kBlockSize.
void RoundSums(const int32_t* sums, size_t count, uint8_t* output);

}  // namespace tensorlane::image
