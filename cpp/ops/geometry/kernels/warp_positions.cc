#include "ops/geometry/kernels/warp_positions.h"

#include <bit>

#include "simd/constants.h"
#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::geometry {
namespace {

// Adding this to a double leaves it in the sum's low 32 bits, in fixed point and modulo 2^32.
constexpr double kPositionBias = 1.5 * static_cast<double>(int64_t{1} << (52 - kPositionFractionBits));

// adjust(axis, coordinates) precedes the rounding.
template <class Adjust>
HWY_INLINE void MapPixels(const Homography& map, Point first_pixel, size_t group_count, PositionGroup* groups,
                          Adjust adjust) {
  Vec<double> slopes[3];
  Vec<double> intercepts[3];
  Unroll<3>([&](size_t i) {
    slopes[i] = hn::Set(kF64, map.m[i][0]);
    intercepts[i] = hn::Set(kF64, map.m[i][1] * first_pixel.y + map.m[i][2]);
  });
  const auto one = SplatConstant<1.0>();
  const auto bias = SplatConstant<kPositionBias>();
  const auto step = SplatConstant<2.0>();
  auto column = hn::Dup128VecFromValues(kF64, first_pixel.x, first_pixel.x + 1);
  HWY_UNROLL(1)
  for (const PositionGroup* end = groups + group_count; groups != end; ++groups) {
    groups = HidePointer(groups);
    Vec<int32_t> fixed[2][2];
    Unroll<2>([&](size_t half) {
      const auto evaluate_row = [&](size_t i) { return hn::Add(hn::Mul(column, slopes[i]), intercepts[i]); };
      const auto reciprocal = hn::Div(one, evaluate_row(2));
      Unroll<2>([&](size_t axis) {
        fixed[axis][half] = hn::BitCast(kI32, hn::Add(adjust(axis, hn::Mul(evaluate_row(axis), reciprocal)), bias));
      });
      column = hn::Add(column, step);
    });
    hn::Store(hn::ConcatEven(kI32, fixed[0][1], fixed[0][0]), kI32, groups->x);
    hn::Store(hn::ConcatEven(kI32, fixed[1][1], fixed[1][0]), kI32, groups->y);
  }
}

}  // namespace

int32_t ConvertToFixed(double coordinate) {
  return static_cast<int32_t>(std::bit_cast<int64_t>(coordinate + kPositionBias));
}

void ComputePositions(const Homography& map, Point first_pixel, size_t group_count, PositionGroup* groups) {
  MapPixels(map, first_pixel, group_count, groups, [](size_t, Vec<double> coordinates) { return coordinates; });
}

void ComputeClampedPositions(const Homography& map, Point first_pixel, Point low, Point high, size_t group_count,
                             PositionGroup* groups) {
  MapPixels(map, first_pixel, group_count, groups, [&](size_t axis, Vec<double> coordinates) {
    const auto bounded_below = hn::Max(coordinates, hn::Set(kF64, axis == 0 ? low.x : low.y));
    return hn::Min(bounded_below, hn::Set(kF64, axis == 0 ? high.x : high.y));
  });
}

}  // namespace tensorlane::geometry
