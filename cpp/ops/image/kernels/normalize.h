// Converts 8-bit pixels to the values of one plane, or of three interleaved channels.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::image {

// pixel * slope + intercept is the sum of a high part, which is exact in float32, and a small low part. The result is
// therefore rounded once, as if it were computed in float64.
enum Coefficient : uint8_t { kHighSlope, kHighIntercept, kLowSlope, kLowIntercept, kCoefficientCount };

// Describes the 4 or 12 values of four consecutive pixels.
struct NormalizeParams {
  size_t pixel_bytes;
  size_t channel_count;        // 1 or 3
  bool has_intercept = false;  // if not, every intercept is 0 and every slope is positive
  uint32_t byte_indices[12];   // of each value's input among the four pixels
  float coefficients[kCoefficientCount][12];
};

// Converts `width` pixels of each row. Output rows are `output_stride` values apart. The values between them may be
// overwritten, but none after the last row.
void NormalizePixels(const NormalizeParams& params, const uint8_t* const* rows, size_t height, size_t width,
                     float* output, size_t output_stride);

// The same, without the arithmetic.
void ExtractChannels(const NormalizeParams& params, const uint8_t* const* rows, size_t height, size_t width,
                     uint8_t* output, size_t output_stride);

}  // namespace tensorlane::image
