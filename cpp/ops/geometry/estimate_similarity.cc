#include "ops/geometry/estimate_similarity.h"

#include <algorithm>
#include <cmath>

#include "core/tiles.h"
#include "ops/geometry/homography.h"
#include "ops/geometry/kernels/points.h"

namespace tensorlane::geometry {
namespace {

// Few points take no noticeable time either way.
constexpr size_t kMinUncenteredCount = 64;
// Sums about (0, 0) may lose this factor of their precision to cancellation.
constexpr double kMaxCancellation = 256;

struct Statistics {
  Point first_source;
  Point first_target;
  bool has_distinct_targets;
  bool is_centered;  // whether `sums` are relative to the first points, which avoids cancellation far from (0, 0)
  PointPairSums sums;

  Point GetSourceOrigin() const { return is_centered ? first_source : Point{}; }
  Point GetTargetOrigin() const { return is_centered ? first_target : Point{}; }
};

template <class T>
Statistics ComputeStatistics(const Source& source, const Source& target, bool is_centered) {
  constexpr size_t kTileLength = kTileBytes / (2 * sizeof(T));
  const size_t capacity = std::min(kTileLength, source.count());
  const Reader<T> source_reader(source, capacity);
  const Reader<T> target_reader(target, capacity);
  Statistics statistics{};
  statistics.is_centered = is_centered;
  ForEachTile(source.count(), kTileLength, [&](size_t offset, size_t length) {
    const T* source_tile = source_reader.Read(offset, length);
    const T* target_tile = target_reader.Read(offset, length);
    if (offset == 0) {
      statistics.first_source = {source_tile[0], source_tile[1]};
      statistics.first_target = {target_tile[0], target_tile[1]};
    }
    for (size_t i = 0; i < length && !statistics.has_distinct_targets; i += 2) {
      statistics.has_distinct_targets = Point{target_tile[i], target_tile[i + 1]} != statistics.first_target;
    }
    AccumulatePointPairs(source_tile, target_tile, length / 2, statistics.GetSourceOrigin(),
                         statistics.GetTargetOrigin(), statistics.sums);
  });
  return statistics;
}

// Products of float32 values are exact, so they need centering only if the source is far from (0, 0) for its spread.
Statistics ComputeStatistics(const Source& source, const Source& target) {
  if (source.dtype() != DType::kFloat32 || target.dtype() != DType::kFloat32) {
    return ComputeStatistics<double>(source, target, true);
  }
  const size_t point_count = source.count() / 2;
  if (point_count >= kMinUncenteredCount) {
    const Statistics statistics = ComputeStatistics<float>(source, target, false);
    const PointPairSums& sums = statistics.sums;
    const double spread = sums.source_squares - Dot(sums.source, sums.source) / static_cast<double>(point_count);
    if (spread * kMaxCancellation > sums.source_squares) return statistics;
  }
  return ComputeStatistics<float>(source, target, true);
}

// `sum` adds the coordinates of `points`, and so is finite if all of them are.
Status ValidatePoints(const char* name, const Source& points, Point first_point, Point sum, bool has_distinct_points) {
  if (!std::isfinite(sum.x + sum.y)) {
    const auto values = ReadFiniteValues(name, points);
    if (!values) return Error(values.error());
  }
  TL_REQUIRE(has_distinct_points, "{} must have two distinct points, received {} coincident points at [{}, {}]", name,
             points.shape()[0], first_point.x, first_point.y);
  return {};
}

}  // namespace

Status EstimateSimilarity(const Source& source, const Source& target, Sink result) {
  const Dims& shape = source.shape();
  TL_REQUIRE(shape.size() == 2 && shape[0] >= 2 && shape[1] == 2,
             "from must have shape [P, 2] with at least 2 points, received {}", shape);
  TL_REQUIRE(target.shape() == shape, "to must have the shape of from, {}, received {}", shape, target.shape());

  const Statistics statistics = ComputeStatistics(source, target);
  const PointPairSums& sums = statistics.sums;
  TL_TRY(ValidatePoints("from", source, statistics.first_source, sums.source, sums.source_squares > 0));
  TL_TRY(ValidatePoints("to", target, statistics.first_target, sums.target, statistics.has_distinct_targets));
  const Point source_origin = statistics.GetSourceOrigin();
  const Point target_origin = statistics.GetTargetOrigin();

  // In two dimensions Umeyama's solution is a linear regression of complex numbers, with the slope a + bi.
  const double reciprocal_count = 1 / static_cast<double>(shape[0]);
  const Point source_mean = sums.source * reciprocal_count;
  const Point target_mean = sums.target * reciprocal_count;
  const double variance = sums.source_squares - Dot(source_mean, sums.source);
  const double a = (sums.dot - Dot(source_mean, sums.target)) / variance;
  const double b = (sums.cross - Cross(source_mean, sums.target)) / variance;
  const Point centroid = source_origin + source_mean;
  const Point translation =
      target_origin + target_mean - Point{a * centroid.x - b * centroid.y, b * centroid.x + a * centroid.y};
  const double matrix[] = {a, 0 - b, translation.x, b, a, translation.y};
  TL_REQUIRE(std::isfinite(variance + a + b + translation.x + translation.y),
             "from and to must not overflow float64, received coordinates that give the matrix [[{}, {}, {}], ...]", a,
             -b, translation.x);
  TL_TRY(result.Open(DType::kFloat64, {2, 3}));
  result.Write(0, 6, matrix);
  return {};
}

}  // namespace tensorlane::geometry
