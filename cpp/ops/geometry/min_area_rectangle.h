#pragma once

#include <cstdint>
#include <span>

#include "core/scratch_vector.h"
#include "ops/geometry/point.h"
#include "ops/geometry/regions.h"

namespace tensorlane::geometry {

struct RotatedRectangle {
  Point center;
  Point axis;     // a unit vector within 45 degrees of the x axis
  double width;   // along `axis`
  double height;  // across it

  // The corners after every side has moved outward by `margin`, clockwise from the top left.
  Quad GetCorners(double margin) const;
};

// Finds the minimum-area rectangles of regions, reusing its scratch.
class RectangleFitter {
 public:
  // The rectangle around the pixel centers of the region that starts at `runs[first]`. Of equal areas, the least
  // rotated wins. Takes time linear in the region's run count.
  RotatedRectangle Fit(std::span<const Run> runs, uint32_t first);

 private:
  // Leaves the convex hull in `hull_`, clockwise and without collinear points.
  void ComputeHull(std::span<const Run> runs, uint32_t first);

  ScratchVector<GridPoint> hull_;
  ScratchVector<GridPoint> left_chain_;
};

}  // namespace tensorlane::geometry
