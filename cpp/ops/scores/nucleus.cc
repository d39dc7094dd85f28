#include "ops/scores/nucleus.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>

#include "core/scratch.h"
#include "core/zeros.h"

namespace tensorlane::scores {

// A weighted bucket selection. Each round sums the weights in equal ranges of logits, and keeps only the bucket in
// which the cumulative weight reaches the target. The extremes fall in different buckets, so each round makes progress.
template <class T>
Nucleus<T> FindNucleus(std::span<const T> logits, const T* weights, double target_weight) {
  assert(!logits.empty());
  constexpr size_t kMaxBucketCount = 2048;
  const ScratchScope scope;
  auto* buckets = Allocate<uint16_t>(logits.size());
  T* remaining_logits = Allocate<T>(logits.size());
  T* remaining_weights = Allocate<T>(logits.size());
  double weight_above = 0;
  while (true) {
    T min_logit = logits[0];
    T max_logit = logits[0];
    for (const T logit : logits) {
      if (logit < min_logit) [[unlikely]]
        min_logit = logit;
      if (logit > max_logit) [[unlikely]]
        max_logit = logit;
    }
    if (min_logit == max_logit) {
      const double tie_count = std::ceil((target_weight - weight_above) / weights[0]);
      return {min_logit, static_cast<size_t>(std::clamp<double>(tie_count, 1, static_cast<double>(logits.size())))};
    }

    const ScratchScope round_scope;
    const size_t last_bucket = std::min(kMaxBucketCount - 1, logits.size());
    auto* bucket_weights = AllocateZeros<double>(last_bucket + 1);
    const double range = double{max_logit} - min_logit;
    for (size_t i = 0; i < logits.size(); ++i) {
      const double fraction = (double{max_logit} - logits[i]) / range;
      buckets[i] = static_cast<uint16_t>(static_cast<int32_t>(fraction * static_cast<double>(last_bucket)));
      bucket_weights[buckets[i]] += weights[i];
    }
    size_t bucket = 0;
    for (; bucket < last_bucket && weight_above + bucket_weights[bucket] < target_weight; ++bucket) {
      weight_above += bucket_weights[bucket];
    }

    size_t count = 0;
    for (size_t i = 0; i < logits.size(); ++i) {
      if (buckets[i] != bucket) continue;
      remaining_logits[count] = logits[i];
      remaining_weights[count++] = weights[i];
    }
    logits = {remaining_logits, count};
    weights = remaining_weights;
  }
}

template Nucleus<float> FindNucleus(std::span<const float>, const float*, double);
template Nucleus<double> FindNucleus(std::span<const double>, const double*, double);

}  // namespace tensorlane::scores
