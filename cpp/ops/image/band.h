// The unit of work of imageToTensor is a band: up to kBandHeight rows of 8-bit pixels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/dims.h"
#include "core/range.h"
#include "core/scratch.h"

namespace tensorlane::image {

// The number of bytes in a vector, so that the horizontal pass writes one vector per channel of each column.
constexpr size_t kBandHeight = 16;

// The maximum width of a band, in pixels. Wider images are processed in vertical strips.
constexpr size_t kMaxBandWidth = kTileBytes / 8;

// Kernels process whole blocks of this many pixels or bytes, so their outputs are padded to a multiple of it.
constexpr size_t kBlockSize = 16;

// Consecutive rows or columns.
using IndexRange = BasicRange<size_t>;

// The address of each row. Addresses may repeat, and those past the band's height are uninitialized.
using Band = std::array<const uint8_t*, kBandHeight>;

struct PixelFormat {
  size_t pixel_bytes;      // 1 for gray or planar color, else 3 or 4; a fourth byte does not reach the tensor
  size_t plane_count = 1;  // 3 if a row holds its channels one after the other

  size_t GetChannelCount() const { return pixel_bytes == 1 ? plane_count : 3; }
  size_t GetPlaneStride(size_t width) const { return RoundUp(width * pixel_bytes, kBlockSize); }
  size_t GetStride(size_t width) const { return plane_count * GetPlaneStride(width); }
};

// The output format of the stages that copy or average whole pixels: gray stays, and color takes 4 bytes.
inline PixelFormat GetSampledFormat(PixelFormat format) { return {format.pixel_bytes == 1 ? size_t{1} : size_t{4}}; }

}  // namespace tensorlane::image
