// `T` is float or double. All arithmetic is in double.
#pragma once

#include <cstddef>

#include "ops/geometry/homography.h"
#include "ops/geometry/point.h"

namespace tensorlane::geometry {

// Per-element parameters that repeat along the flat tensor: output = clamp((input - offset) / scale, low, high).
struct CoordinatePattern {
  // A multiple of every supported point size, and of the vector length.
  static constexpr size_t kPeriod = 12;

  double offset[kPeriod];
  double scale[kPeriod];
  double low[kPeriod];
  double high[kPeriod];
};

// Maps `count` elements, starting at the pattern's first. NaN stays NaN.
template <class T>
void UnscaleCoordinates(const T* input, size_t count, const CoordinatePattern& pattern, T* output);

// Applies `map` to the first two elements of each point. `point_size` is 2, or 3 with a third element that is copied.
template <class T>
void ProjectPoints(const T* input, size_t point_count, size_t point_size, const Homography& map, T* output);

// Sums over pairs (p, q) of a source and a target point, each relative to the origin of its set.
struct PointPairSums {
  Point source;
  Point target;
  double source_squares;  // of |p|^2
  double dot;             // of Dot(p, q)
  double cross;           // of Cross(p, q)
};

// Adds `point_count` interleaved (x, y) pairs to `sums`. It is faster if both origins are (0, 0).
template <class T>
void AccumulatePointPairs(const T* source, const T* target, size_t point_count, Point source_origin,
                          Point target_origin, PointPairSums& sums);

}  // namespace tensorlane::geometry
