// Color conversions of a row of `width` pixels. Each writes whole blocks of kBlockSize bytes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::image {

bool IsOpaque(const uint8_t* rgba, size_t width);

// Blends over the pixel `background`, rounding to nearest. The output's fourth byte is unspecified. It may be in place.
void BlendOverColor(const uint8_t* rgba, size_t width, uint32_t background, uint8_t* output);

// Converts gray and alpha to RGBA.
void ExpandGrayAlpha(const uint8_t* pixels, size_t width, uint8_t* rgba);

// Pillow's L, from pixels of 3 or 4 bytes.
void ConvertToGray(const uint8_t* pixels, size_t width, size_t pixel_bytes, bool is_bgr, uint8_t* output);

}  // namespace tensorlane::image
