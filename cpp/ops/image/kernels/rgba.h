// Each kernel writes exactly `count` RGBA pixels.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::image {

// From red, green and blue planes that are `plane_stride` apart; 0 gives gray. The pixels are opaque.
void InterleavePlanes(const uint8_t* planes, size_t plane_stride, size_t count, uint8_t* rgba);

// From interleaved pixels of 1 to 4 bytes, whose own alpha is replaced by `alphas`, or by 255 if that is null.
void ExpandToRgba(const uint8_t* pixels, size_t pixel_bytes, bool is_bgr, const uint8_t* alphas, size_t count,
                  uint8_t* rgba);

// `colors` has 256 entries.
void LookUpColors(const uint8_t* levels, size_t count, const uint32_t* colors, uint8_t* rgba);

}  // namespace tensorlane::image
