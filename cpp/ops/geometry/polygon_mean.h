#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/scratch_vector.h"
#include "ops/geometry/point.h"

namespace tensorlane::geometry {

// The first column of a polygon in one row, and the negated last one, so that a minimum widens both.
using RowExtent = std::array<double, 2>;

// The mean of a map over convex quads. `T` is float or double; NaN and Infinity count as 0.
//
// Nested regions have overlapping rectangles whose total area is not linear in the map's size. So once the summed
// area is a few times the map's, it builds prefix sums, after which a quad costs time linear in its height.
template <class T>
class PolygonMean {
 public:
  PolygonMean(const T* values, int32_t width, int32_t height) : values_(values), width_(width), height_(height) {}

  // Covers the pixels that PaddleOCR's `box_score_fast` does: it truncates the corners, and fills the polygon together
  // with its outline. May allocate scratch that later calls use.
  double Compute(const Quad& quad);

 private:
  double SumRow(int32_t y, int32_t begin, int32_t end);
  void BuildPrefixSums();

  const T* values_;
  int32_t width_;
  int32_t height_;
  ScratchVector<RowExtent> extents_;
  uint64_t summed_count_ = 0;
  // For each pixel, the sum of its row up to and including it.
  double* prefix_sums_ = nullptr;
};

}  // namespace tensorlane::geometry
