#pragma once

#include <cstdint>
#include <span>

#include "ops/geometry/min_area_rectangle.h"
#include "ops/geometry/point.h"
#include "ops/geometry/regions.h"

namespace tensorlane::geometry {

// What one text region tells about the line that it belongs to. Slopes are dy/dx.
struct TextRegionShape {
  Point centroid;
  double slope;
  double slope_error;  // an estimate of the standard deviation of `slope`
  double height;       // across the direction of the text
};

// For the region that starts at `runs[first]`, whose minimum-area rectangle is `rectangle`.
TextRegionShape MeasureTextRegion(std::span<const Run> runs, uint32_t first, const RotatedRectangle& rectangle);

struct SortEntry {
  double key;
  uint32_t index;
};

// The indices of `regions`, in scratch: lines from the top, and left to right within a line. It may modify
// `regions`, to correct for perspective.
std::span<const SortEntry> ComputeReadingOrder(std::span<TextRegionShape> regions);

}  // namespace tensorlane::geometry
