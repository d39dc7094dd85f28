// Feeds rows of float, double or int64_t scores to a TopKSelector, skipping those that cannot be selected.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "primitives/selection/top_k_selector.h"

namespace tensorlane::inline reduction {

enum class NanRank { kHighest, kLowest };

// The lowest score that `selector` can still select.
template <class T>
T GetMinSelectableScore(const TopKSelector& selector);

// Pushes scores[i] with index `first_index` + i, unless it is below `lower_bound`. May read past `scores`.
template <class T>
void PushScores(std::span<const T> scores, size_t first_index, T lower_bound, NanRank nan_rank, TopKSelector& selector);

// The score of an entry that PushScores pushed.
template <class T>
T DecodeScore(const ScoredIndex& entry) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(entry.key ^ ScoredIndex::kSign);
  } else {
    return entry.key == 0 ? NAN : static_cast<T>(entry.score());
  }
}

}  // namespace tensorlane::inline reduction
