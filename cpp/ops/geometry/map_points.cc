#include "ops/geometry/map_points.h"

#include <algorithm>
#include <limits>

#include "core/tiles.h"
#include "ops/geometry/homography.h"
#include "ops/geometry/kernels/points.h"

namespace tensorlane::geometry {
namespace {

// The size of the last axis. `[]` holds no points, and any size serves for it.
int64_t GetPointSize(const Dims& shape) {
  if (shape.size() == 0) return 0;
  return shape.size() == 1 && shape[0] == 0 ? 2 : shape.back();
}

template <class T, class Kernel>
Status MapTilesAs(const Source& points, Sink& result, Kernel kernel) {
  constexpr size_t kTileLength = RoundUp(kTileBytes / (2 * sizeof(T)), CoordinatePattern::kPeriod);
  TL_TRY(result.Open(GetDType<T>(), points.shape()));
  const size_t capacity = std::min(kTileLength, points.count());
  const Reader<T> reader(points, capacity);
  Writer<T> writer(result, capacity);
  ForEachTile(points.count(), kTileLength, [&](size_t offset, size_t length) {
    kernel(reader.Read(offset, length), length, writer.Begin(offset));
    writer.Commit(length);
  });
  return {};
}

// Calls kernel(input, length, output) on tiles of whole points, in the result's dtype.
template <class Kernel>
Status MapTiles(const Source& points, Sink& result, Kernel kernel) {
  return points.dtype() == DType::kFloat64 ? MapTilesAs<double>(points, result, kernel)
                                           : MapTilesAs<float>(points, result, kernel);
}

}  // namespace

Status MapPointsByTransform(const Source& points, const Transform& transform, bool clip, Sink result) {
  const int64_t point_size = GetPointSize(points.shape());
  TL_REQUIRE(point_size >= 2 && point_size <= 4, "points must have a last axis of 2, 3 or 4, received shape {}",
             points.shape());
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  CoordinatePattern pattern;
  const auto period = static_cast<size_t>(point_size);
  for (size_t component = 0; component < period; ++component) {
    const bool is_coordinate = point_size != 3 || component < 2;
    const AxisTransform& axis = component % 2 == 0 ? transform.x : transform.y;
    for (size_t i = component; i < CoordinatePattern::kPeriod; i += period) {
      pattern.offset[i] = is_coordinate ? axis.offset : 0;
      pattern.scale[i] = is_coordinate ? axis.scale : 1;
      pattern.low[i] = is_coordinate && clip ? 0 : -kInfinity;
      pattern.high[i] = is_coordinate && clip ? axis.image_size : kInfinity;
    }
  }
  return MapTiles(points, result, [&](const auto* input, size_t length, auto* output) {
    UnscaleCoordinates(input, length, pattern, output);
  });
}

Status MapPointsByMatrix(const Source& points, const Source& matrix, Sink result) {
  const int64_t point_size = GetPointSize(points.shape());
  TL_REQUIRE(point_size == 2 || point_size == 3,
             "points must have a last axis of 2 or 3 with matrix (boxes require transform), received shape {}",
             points.shape());
  TL_ASSIGN_OR_RETURN(maps, ReadMatrix(matrix));
  return MapTiles(points, result, [&](const auto* input, size_t length, auto* output) {
    ProjectPoints(input, length / point_size, point_size, maps.inverse, output);
  });
}

}  // namespace tensorlane::geometry
