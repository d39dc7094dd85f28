// Resizing to exactly half the size, in 8-bit arithmetic. The kernels for pixels write the format of GetSampledFormat.
// For RGBA, they return true only if every pixel that they use is opaque.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/image/band.h"

namespace tensorlane::image {

// OpenCV's linear filter: the rounded means of `width` blocks of 2 x 2 pixels.
bool AveragePixels(const uint8_t* upper, const uint8_t* lower, size_t pixel_bytes, size_t width, uint8_t* output);

// The input columns that Pillow's bilinear filter uses for `columns` of a row that is resized to `resized_width`.
inline IndexRange GetHalvingWindow(IndexRange columns, size_t resized_width) {
  return {2 * columns.begin - (columns.begin > 0 ? 1 : 0), 2 * columns.end + (columns.end < resized_width ? 1 : 0)};
}

// Pillow's horizontal bilinear pass, for `rows` that start at the first column of GetHalvingWindow. `resized_width` is
// at least 2.
bool HalveColumns(std::span<const uint8_t* const> rows, size_t pixel_bytes, IndexRange columns, size_t resized_width,
                  uint8_t* output, size_t output_stride);

// Pillow's vertical bilinear pass for four contiguous rows, whose `row_bytes` is a multiple of kBlockSize.
void HalveRows(const uint8_t* rows, size_t row_bytes, uint8_t* output);

}  // namespace tensorlane::image
