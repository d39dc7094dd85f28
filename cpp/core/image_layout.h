#pragma once

#include <cstdint>

namespace tensorlane::inline core {

// The memory layout of an image with interleaved 8-bit channels. js/inputs/image.ts has checked that every pixel lies
// inside the operand, which may end at the last pixel, without the last row's padding. The image may be empty.
struct ImageLayout {
  int32_t width;
  int32_t height;
  int32_t channel_count;  // bytes per pixel, 1 to 4
  int32_t stride_bytes;
  bool is_bgr;     // the first byte is blue; only with 4 channels
  bool has_alpha;  // the last byte is alpha; false for 1 and 3 channels, RGBX and BGRX
};

}  // namespace tensorlane::inline core
