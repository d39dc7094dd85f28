#include "ops/pooling/kernels/average.h"

#include <cmath>

#include "ops/pooling/kernels/reduce_loops.h"

namespace tensorlane::pooling {
namespace {

template <class T>
bool DivideTyped(const T* sums, const T* divisors, size_t count, T* quotients) {
  constexpr size_t kBlockLength = kBlockVectors * kLanes<T>;
  const Tag<T> d;
  // x - x is 0 if x is finite, and NaN otherwise.
  auto differences = hn::Zero(d);
  HWY_UNROLL(1)
  for (; count >= kBlockLength; count -= kBlockLength) {
    Unroll<kBlockVectors>([&](size_t i) {
      const auto sum = hn::LoadU(d, sums + i * kLanes<T>);
      differences = hn::Or(differences, hn::Sub(sum, sum));
      hn::StoreU(hn::Div(sum, hn::LoadU(d, divisors + i * kLanes<T>)), d, quotients + i * kLanes<T>);
    });
    sums = HidePointer(sums + kBlockLength);
    divisors = HidePointer(divisors + kBlockLength);
    quotients = HidePointer(quotients + kBlockLength);
  }
  bool is_finite = hn::AllFalse(d, hn::IsNaN(differences));
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i) {
    quotients[i] = sums[i] / divisors[i];
    is_finite &= std::isfinite(sums[i]);
  }
  return is_finite;
}

template <class T>
void MultiplyTyped(const T* values, T factor, size_t count, T* products) {
  const Tag<T> d;
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kLanes<T> <= count; i += kLanes<T>) {
    hn::StoreU(hn::Mul(hn::LoadU(d, values + i), hn::Set(d, factor)), d, products + i);
  }
  HWY_UNROLL(1)
  for (; i < count; ++i) products[i] = values[i] * factor;
}

}  // namespace

bool DivideSums(const void* sums, const void* divisors, DType dtype, size_t count, void* quotients) {
  const auto divide = [&]<class T>(T* output) {
    return DivideTyped(static_cast<const T*>(sums), static_cast<const T*>(divisors), count, output);
  };
  return dtype == DType::kFloat32 ? divide(static_cast<float*>(quotients)) : divide(static_cast<double*>(quotients));
}

void MultiplyByScalar(const void* values, double factor, DType dtype, size_t count, void* products) {
  const auto multiply = [&]<class T>(T* output) {
    MultiplyTyped(static_cast<const T*>(values), static_cast<T>(factor), count, output);
  };
  dtype == DType::kFloat32 ? multiply(static_cast<float*>(products)) : multiply(static_cast<double*>(products));
}

}  // namespace tensorlane::pooling
