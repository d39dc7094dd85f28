#include "ops/geometry/kernels/points.h"

#include <cassert>
#include <type_traits>

#include "ops/geometry/kernels/widen.h"
#include "simd/load_as_double.h"
#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::geometry {
namespace {

HWY_INLINE Vec<double> CreatePair(double first, double second) { return hn::Dup128VecFromValues(kF64, first, second); }

template <bool kIsAffine, size_t kPointSize, class T>
void ProjectPointsOfSize(const T* input, size_t point_count, const Homography& map, T* output) {
  const auto& m = map.m;
  const auto diagonal = CreatePair(m[0][0], m[1][1]);
  const auto antidiagonal = CreatePair(m[0][1], m[1][0]);
  const auto translation = CreatePair(m[0][2], m[1][2]);
  const auto w_slopes = CreatePair(m[2][0], m[2][1]);
  const auto w_intercept = hn::Set(kF64, m[2][2]);
  ForEachBlock<4 * kPointSize>(point_count * kPointSize, output, [&](size_t first, T* block) {
    Unroll<4>([&](size_t i) {
      const T* source = input + first + i * kPointSize;
      const auto point = LoadAsDouble(source);
      const auto linear = hn::Add(hn::Mul(point, diagonal), hn::Mul(hn::Reverse(kF64, point), antidiagonal));
      auto mapped = hn::Add(linear, translation);
      if constexpr (!kIsAffine) {
        const auto products = hn::Mul(point, w_slopes);
        mapped = hn::Div(mapped, hn::Add(hn::Add(products, hn::Reverse(kF64, products)), w_intercept));
      }
      StorePair(mapped, block + i * kPointSize);
      if constexpr (kPointSize == 3) block[i * kPointSize + 2] = source[2];
    });
  });
}

template <bool kSubtractsOrigins, class T>
HWY_INLINE void AccumulateMoments(const T* source, const T* target, size_t point_count, Point source_origin,
                                  Point target_origin, PointPairSums& sums) {
  const auto p_origin = CreatePair(source_origin.x, source_origin.y);
  const auto q_origin = CreatePair(target_origin.x, target_origin.y);
  auto p_sum = hn::Zero(kF64);
  auto q_sum = p_sum;
  auto p_squares = p_sum;
  auto products = p_sum;
  auto cross_products = p_sum;
  const auto add_pair = [&](size_t i) __attribute__((always_inline)) {
    auto p = LoadAsDouble(source + 2 * i);
    auto q = LoadAsDouble(target + 2 * i);
    if constexpr (kSubtractsOrigins) {
      p = hn::Sub(p, p_origin);
      q = hn::Sub(q, q_origin);
    }
    p_sum = hn::Add(p_sum, p);
    q_sum = hn::Add(q_sum, q);
    p_squares = hn::Add(p_squares, hn::Mul(p, p));
    products = hn::Add(products, hn::Mul(p, q));
    cross_products = hn::Add(cross_products, hn::Mul(p, hn::Reverse(kF64, q)));
  };
  HWY_UNROLL(1)
  for (size_t i = point_count / 4; i > 0; --i, source += 8, target += 8) {
    source = HidePointer(source);
    target = HidePointer(target);
    Unroll<4>(add_pair);
  }
  HWY_UNROLL(1)
  for (size_t i = 0; i < point_count % 4; ++i) add_pair(i);
  const auto get_point = [](Vec<double> pair) { return Point{hn::GetLane(pair), hn::ExtractLane(pair, 1)}; };
  sums.source = sums.source + get_point(p_sum);
  sums.target = sums.target + get_point(q_sum);
  sums.source_squares += hn::ReduceSum(kF64, p_squares);
  sums.dot += hn::ReduceSum(kF64, products);
  sums.cross += get_point(cross_products).x - get_point(cross_products).y;
}

}  // namespace

template <class T>
void UnscaleCoordinates(const T* input, size_t count, const CoordinatePattern& pattern, T* output) {
  constexpr size_t kPeriod = CoordinatePattern::kPeriod;
  constexpr bool kIsFloat = std::is_same_v<T, float>;
  // A reciprocal in double is accurate enough for a float result. Rounding is monotonic, so clamping may follow it.
  double factors[kPeriod];
  T low[kPeriod];
  T high[kPeriod];
  for (size_t i = 0; i < kPeriod; ++i) {
    factors[i] = kIsFloat ? 1 / pattern.scale[i] : pattern.scale[i];
    low[i] = static_cast<T>(pattern.low[i]);
    high[i] = static_cast<T>(pattern.high[i]);
  }
  const Tag<T> d;
  ForEachBlock<kPeriod>(count, output, [&](size_t first, T* block) {
    const auto unscale_pair = [&](size_t i) {
      const auto shifted = hn::Sub(LoadAsDouble(input + first + i), LoadAsDouble(pattern.offset + i));
      return kIsFloat ? hn::Mul(shifted, LoadAsDouble(factors + i)) : hn::Div(shifted, LoadAsDouble(factors + i));
    };
    Unroll<kPeriod / kLanes<T>>([&](size_t vector_index) {
      const size_t i = vector_index * kLanes<T>;
      Vec<T> values;
      if constexpr (kIsFloat) {
        values = hn::Combine(d, NarrowPair(unscale_pair(i + 2)), NarrowPair(unscale_pair(i)));
      } else {
        values = unscale_pair(i);
      }
      hn::StoreU(hn::Min(hn::LoadU(d, high + i), hn::Max(hn::LoadU(d, low + i), values)), d, block + i);
    });
  });
}

template <class T>
void ProjectPoints(const T* input, size_t point_count, size_t point_size, const Homography& map, T* output) {
  assert(point_size == 2 || point_size == 3);
  const auto affine = point_size == 2 ? ProjectPointsOfSize<true, 2, T> : ProjectPointsOfSize<true, 3, T>;
  const auto projective = point_size == 2 ? ProjectPointsOfSize<false, 2, T> : ProjectPointsOfSize<false, 3, T>;
  (map.IsAffine() ? affine : projective)(input, point_count, map, output);
}

template <class T>
void AccumulatePointPairs(const T* source, const T* target, size_t point_count, Point source_origin,
                          Point target_origin, PointPairSums& sums) {
  if constexpr (std::is_same_v<T, float>) {
    if (source_origin == Point{} && target_origin == Point{}) {
      return AccumulateMoments<false>(source, target, point_count, source_origin, target_origin, sums);
    }
  }
  AccumulateMoments<true>(source, target, point_count, source_origin, target_origin, sums);
}

template void UnscaleCoordinates(const float*, size_t, const CoordinatePattern&, float*);
template void UnscaleCoordinates(const double*, size_t, const CoordinatePattern&, double*);
template void ProjectPoints(const float*, size_t, size_t, const Homography&, float*);
template void ProjectPoints(const double*, size_t, size_t, const Homography&, double*);
template void AccumulatePointPairs(const float*, const float*, size_t, Point, Point, PointPairSums&);
template void AccumulatePointPairs(const double*, const double*, size_t, Point, Point, PointPairSums&);

}  // namespace tensorlane::geometry
