#pragma once

#include <cstddef>
#include <cstdint>

#include "core/image_layout.h"
#include "core/range.h"
#include "ops/geometry/homography.h"
#include "ops/geometry/kernels/warp_positions.h"
#include "ops/geometry/point.h"

namespace tensorlane::geometry {

enum class WarpFilter : int32_t { kLinear, kCubic };

// How positions are computed. The first two require all of them to be within kMaxPositionExtent / 2 of the origin.
enum class PositionMode : uint8_t {
  kAffine,      // the sum of a fixed-point term for the column and one for the row
  kProjective,  // in float64
  kClamped,     // in float64, for any map
};

// A rectangle of pixels.
struct PixelBox {
  Range x;
  Range y;

  bool operator==(const PixelBox&) const = default;
};

// What a tile of the result samples, in image coordinates.
struct Footprint {
  // Positions are clamped to these bounds, and a NaN position becomes `min_position`.
  Point min_position;
  Point max_position;
  // Every tap of those positions. It may extend a few pixels past the image.
  PixelBox box;
};

// Interleaved pixels, which may be read kOverreadBytes past their end.
struct PixelView {
  const uint8_t* pixels;
  size_t stride_bytes;
};

struct WarpKernelParams {
  Homography result_to_image;
  PositionMode position_mode;
  ImageLayout layout;
  WarpFilter filter;
};

// Computes the pixels `tile` of the result, in RGB order. `source` starts at the first pixel of `footprint.box`, and
// `destination` at that of `tile`. A pixel's value does not depend on the tile that contains it. Bytes
// outside the tile, up to `destination_end`, may be rewritten with their own values. Allocates scratch.
void WarpTile(const WarpKernelParams& params, const PixelBox& tile, const Footprint& footprint, PixelView source,
              uint8_t* destination, size_t destination_stride_bytes, const uint8_t* destination_end);

}  // namespace tensorlane::geometry
