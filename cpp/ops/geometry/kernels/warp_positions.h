// The positions that warpImage samples, in fixed point and modulo 2^32. They depend only on the column and row of the
// result, not on its tiling.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/geometry/homography.h"
#include "ops/geometry/point.h"

namespace tensorlane::geometry {

// Sampling positions are rounded to this many fractional bits.
constexpr int kPositionFractionBits = 12;
// The largest difference of two positions, in pixels, that fits int32 with a bit to spare.
constexpr int64_t kMaxPositionExtent = int64_t{1} << (30 - kPositionFractionBits);

// The positions of four consecutive pixels.
struct alignas(16) PositionGroup {
  int32_t x[4];
  int32_t y[4];
};

// Rounds a coordinate of magnitude below 2^39.
int32_t ConvertToFixed(double coordinate);

// Maps `group_count` groups of pixels, from `first_pixel` to the right.
void ComputePositions(const Homography& map, Point first_pixel, size_t group_count, PositionGroup* groups);

// The same, but clamped to [`low`, `high`] before rounding. NaN becomes `low`.
void ComputeClampedPositions(const Homography& map, Point first_pixel, Point low, Point high, size_t group_count,
                             PositionGroup* groups);

}  // namespace tensorlane::geometry
