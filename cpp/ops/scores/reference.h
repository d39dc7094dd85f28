// The reference implementation of SampleLogits, by sorting.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "ops/scores/sample_logits.h"
#include "testing/reference_scores.h"

namespace tensorlane::testing {

// Each token's probability after temperature > 0, top-k, top-p and min-p. The maximum of `logits` is finite.
inline std::vector<double> ComputeReferenceDistribution(const std::vector<Exact>& logits,
                                                        const scores::SamplingOptions& options) {
  const std::vector<int32_t> order = ComputeReferenceOrder(logits);
  const Exact min_logit = logits[order[std::min<size_t>(options.top_k, order.size()) - 1]];
  std::vector<double> weights(logits.size());
  for (size_t id = 0; id < logits.size(); ++id) {
    if (logits[id] >= min_logit)
      weights[id] = std::exp(static_cast<double>(logits[id] - logits[order[0]]) / options.temperature);
  }

  const double target = options.top_p * std::accumulate(weights.begin(), weights.end(), 0.0);
  double cumulative = 0;
  for (const int32_t id : order) {
    const bool is_in_nucleus = options.top_p >= 1 || id == order[0] || cumulative < target;
    cumulative += weights[id];
    if (!is_in_nucleus || weights[id] < options.min_p) weights[id] = 0;
  }

  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace tensorlane::testing
