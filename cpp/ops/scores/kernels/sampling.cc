#include "ops/scores/kernels/sampling.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <numbers>

#include "primitives/reduction/exp_sum.h"
#include "simd/load_as_double.h"

namespace tensorlane::scores {

template <class T>
double ComputeSamplingWeights(std::span<const T> logits, T max_logit, double temperature, T* weights) {
  assert(temperature > 0);
  const double multiplier = std::clamp<double>(std::numbers::log2e / temperature, std::numeric_limits<T>::min(),
                                               std::numeric_limits<T>::max());
  return SumRowExp<true>(ScaledExp<T>(static_cast<T>(multiplier)), logits.data(), logits.size(), max_logit, weights);
}

template <class T>
double SumWeights(std::span<const T> weights) {
  constexpr size_t kVectorCount = 8;
  auto sum = hn::Zero(kF64);
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + 2 * kVectorCount <= weights.size(); i += 2 * kVectorCount) {
    sum = hn::Add(sum, ReduceTree<kVectorCount>([&](size_t v) { return LoadAsDouble(&weights[i + 2 * v]); }, kAddOp));
  }
  double total = hn::ReduceSum(kF64, sum);
  HWY_UNROLL(1)
  for (; i < weights.size(); ++i) total += weights[i];
  return total;
}

template double ComputeSamplingWeights(std::span<const float>, float, double, float*);
template double ComputeSamplingWeights(std::span<const double>, double, double, double*);
template double SumWeights(std::span<const float>);
template double SumWeights(std::span<const double>);

}  // namespace tensorlane::scores
