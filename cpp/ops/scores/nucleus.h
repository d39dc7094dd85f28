#pragma once

#include <cstddef>
#include <span>

namespace tensorlane::scores {

// The top-p set: every logit above `min_logit`, and the first `tie_count` that equal it.
template <class T>
struct Nucleus {
  T min_logit;
  size_t tie_count;
};

// The fewest best logits, and at least one, whose weights reach `target_weight`; all of them if none do.
// The logits are finite, and the weights positive. For float and double.
template <class T>
Nucleus<T> FindNucleus(std::span<const T> logits, const T* weights, double target_weight);

}  // namespace tensorlane::scores
