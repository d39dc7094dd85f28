#include "ops/detections/kernels/points.h"

#include "simd/exp_log.h"
#include "simd/load_as_double.h"

namespace tensorlane::detections {

void ComputeSigmoids(const double* logits, size_t count, double* scores) {
  const VectorSigmoid<double> sigmoid;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += 2) hn::StoreU(sigmoid(hn::LoadU(kF64, logits + i)), kF64, scores + i);
}

template <class T>
void DecodePoints(const T* regressions, size_t length, double anchor_x, double anchor_y, double* points) {
  const auto anchor = hn::Dup128VecFromValues(kF64, anchor_x, anchor_y);
  const auto center = hn::Add(LoadAsDouble(regressions), anchor);
  const auto half_size = hn::Mul(LoadAsDouble(regressions + 2), SplatConstant<0.5>());
  hn::StoreU(hn::Sub(center, half_size), kF64, points);
  hn::StoreU(hn::Add(center, half_size), kF64, points + 2);
  HWY_UNROLL(1)
  for (size_t i = 4; i < length; i += 2) hn::StoreU(hn::Add(LoadAsDouble(regressions + i), anchor), kF64, points + i);
}

template void DecodePoints(const float*, size_t, double, double, double*);
template void DecodePoints(const double*, size_t, double, double, double*);

void AccumulatePoints(const double* points, size_t point_count, double weight, double* sums) {
  const auto weights = hn::Set(kF64, weight);
  HWY_UNROLL(1)
  for (size_t i = 0; i < 2 * point_count; i += 2) {
    hn::StoreU(hn::Add(LoadAsDouble(sums + i), hn::Mul(weights, LoadAsDouble(points + i))), kF64, sums + i);
  }
}

void MapPointsToImage(const Transform& transform, const double* points, size_t point_count, double divisor,
                      double* output) {
  const auto divisors = hn::Set(kF64, divisor);
  const auto offsets = hn::Dup128VecFromValues(kF64, transform.x.offset, transform.y.offset);
  const auto scales = hn::Dup128VecFromValues(kF64, transform.x.scale, transform.y.scale);
  HWY_UNROLL(1)
  for (size_t i = 0; i < 2 * point_count; i += 2) {
    hn::StoreU(hn::Div(hn::Sub(hn::Div(LoadAsDouble(points + i), divisors), offsets), scales), kF64, output + i);
  }
}

}  // namespace tensorlane::detections
