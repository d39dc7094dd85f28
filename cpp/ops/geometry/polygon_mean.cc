#include "ops/geometry/polygon_mean.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/range.h"
#include "core/scratch.h"
#include "ops/geometry/kernels/probability_map.h"
#include "simd/constants.h"
#include "simd/loops.h"

namespace tensorlane::geometry {
namespace {

// Building prefix sums takes about as long as this many vectorized passes over the map.
constexpr uint64_t kMaxDirectPassCount = 4;
// Makes truncation and rounding insensitive to floating-point error.
constexpr double kEpsilon = 1e-7;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Widens the `extents` of `rows` to the pixels that Bresenham's algorithm draws between two integer points, with
// `top.y` <= `bottom.y`. As in OpenCV, which draws from left to right, a tie goes to the pixel nearer to the left end.
void IncludeEdge(Point top, Point bottom, BasicRange<int32_t> rows, RowExtent* extents) {
  const double x_per_row = top.y == bottom.y ? 0 : (bottom.x - top.x) / (bottom.y - top.y);
  const double half_run = top.y == bottom.y ? kInfinity : std::abs(x_per_row) / 2;
  // The two lanes are the first and the last pixel of a row.
  const auto offsets = half_run <= 0.5 ? hn::Set(kF64, 0.5 - kEpsilon)
                                       : hn::Dup128VecFromValues(kF64, 1 - half_run + kEpsilon, half_run + kEpsilon);
  const auto min_x = hn::Set(kF64, std::min(top.x, bottom.x));
  const auto max_x = hn::Set(kF64, std::max(top.x, bottom.x));
  static constexpr double kSigns[] = {1, -1};
  const auto signs = LoadConstant(kSigns);
  const auto end = static_cast<int32_t>(std::clamp<double>(bottom.y + 1, rows.begin, rows.end));
  for (auto y = static_cast<int32_t>(std::clamp<double>(top.y, rows.begin, rows.end)); y < end; ++y) {
    const auto columns = hn::Floor(hn::Add(hn::Set(kF64, top.x + (y - top.y) * x_per_row), offsets));
    double* extent = extents[y - rows.begin].data();
    const auto signed_columns = hn::Mul(hn::Min(hn::Max(columns, min_x), max_x), signs);
    hn::StoreU(hn::Min(hn::LoadU(kF64, extent), signed_columns), kF64, extent);
  }
}

}  // namespace

template <class T>
void PolygonMean<T>::BuildPrefixSums() {
  const size_t pixel_count = static_cast<size_t>(width_) * height_;
  prefix_sums_ = Allocate<double>(pixel_count);
  for (size_t row_begin = 0; row_begin < pixel_count; row_begin += width_) {
    double sum = 0;
    for (size_t i = row_begin; i < row_begin + width_; ++i) {
      sum += std::isfinite(values_[i]) ? values_[i] : 0;
      prefix_sums_[i] = sum;
    }
  }
}

template <class T>
double PolygonMean<T>::SumRow(int32_t y, int32_t begin, int32_t end) {
  const size_t row_begin = static_cast<size_t>(y) * width_;
  if (prefix_sums_) return prefix_sums_[row_begin + end - 1] - (begin > 0 ? prefix_sums_[row_begin + begin - 1] : 0);
  summed_count_ += end - begin;
  return SumFiniteValues(values_ + row_begin + begin, end - begin);
}

template <class T>
double PolygonMean<T>::Compute(const Quad& quad) {
  if (!prefix_sums_ && summed_count_ > kMaxDirectPassCount * width_ * height_) BuildPrefixSums();
  const auto truncate = [](Point point) {
    return Point{std::trunc(point.x + kEpsilon), std::trunc(point.y + kEpsilon)};
  };
  Quad corners;
  double top = kInfinity;
  double bottom = -kInfinity;
  for (size_t i = 0; i < 4; ++i) {
    corners[i] = truncate(quad[i]);
    top = std::min(top, corners[i].y);
    bottom = std::max(bottom, corners[i].y);
  }
  const BasicRange<int32_t> rows{static_cast<int32_t>(std::clamp<double>(top, 0, height_)),
                                 static_cast<int32_t>(std::clamp<double>(bottom + 1, 0, height_))};
  extents_.resize(rows.size());
  std::fill(extents_.begin(), extents_.end(), RowExtent{kInfinity, kInfinity});
  for (size_t i = 0; i < 4; ++i) {
    Point start = corners[i];
    Point end = corners[(i + 1) % 4];
    if (start.y > end.y) std::swap(start, end);
    IncludeEdge(start, end, rows, extents_.begin());
  }
  double sum = 0;
  double pixel_count = 0;
  for (int32_t y = rows.begin; y < rows.end; ++y) {
    const double left = std::max(extents_[y - rows.begin][0], 0.0);
    const double right = std::min(-extents_[y - rows.begin][1], width_ - 1.0);
    if (left > right) continue;
    sum += SumRow(y, static_cast<int32_t>(left), static_cast<int32_t>(right) + 1);
    pixel_count += right - left + 1;
  }
  return pixel_count > 0 ? sum / pixel_count : 0;
}

template class PolygonMean<float>;
template class PolygonMean<double>;

}  // namespace tensorlane::geometry
