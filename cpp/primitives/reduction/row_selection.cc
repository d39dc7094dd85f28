#include "primitives/reduction/row_selection.h"

#include <algorithm>

#include "core/scratch.h"
#include "primitives/reduction/row_kernels.h"
#include "primitives/selection/thresholds.h"
#include "simd/reduce.h"

namespace tensorlane::inline reduction {

template <class T>
T GetMinSelectableScore(const TopKSelector& selector) {
  const ScoredIndex min_entry{selector.min_key(), 0, false};
  if constexpr (std::is_integral_v<T>) {
    return DecodeScore<T>(min_entry);
  } else {
    return selector.GetScoreThreshold() == kLowest<T> ? kLowest<T> : RoundUpTo<T>(min_entry.score());
  }
}

template <class T>
void PushScores(std::span<const T> scores, size_t first_index, T lower_bound, NanRank nan_rank,
                TopKSelector& selector) {
  // A run is filtered by one threshold. The first runs are short, because the threshold rises fastest there.
  constexpr size_t kMaxRunLength = kTileBytes / 64;
  int32_t offsets[kMaxRunLength];
  uint64_t min_key = 0;
  T threshold = lower_bound;
  for (size_t begin = 0; begin < scores.size();) {
    const size_t run_index = first_index + begin;
    const size_t length = std::min({kMaxRunLength, std::max(run_index, 2 * selector.k() + 40), scores.size() - begin});
    if (min_key != selector.min_key()) {
      min_key = selector.min_key();
      threshold = std::max(lower_bound, GetMinSelectableScore<T>(selector));
    }
    const T* run = scores.data() + begin;
    for (const int32_t offset : std::span(offsets, FindIndicesAtLeast(run, length, threshold, offsets))) {
      const T score = run[offset];
      const int32_t index = static_cast<int32_t>(run_index) + offset;
      if constexpr (std::is_integral_v<T>) {
        selector.Push({static_cast<uint64_t>(score) ^ ScoredIndex::kSign, index, false});
      } else {
        const bool is_lowest = std::isnan(score) && nan_rank == NanRank::kLowest;
        selector.Push(is_lowest ? ScoredIndex{0, index, false} : ScoredIndex::FromScore(score, index));
      }
    }
    begin += length;
  }
}

template float GetMinSelectableScore(const TopKSelector&);
template double GetMinSelectableScore(const TopKSelector&);
template int64_t GetMinSelectableScore(const TopKSelector&);
template void PushScores(std::span<const float>, size_t, float, NanRank, TopKSelector&);
template void PushScores(std::span<const double>, size_t, double, NanRank, TopKSelector&);
template void PushScores(std::span<const int64_t>, size_t, int64_t, NanRank, TopKSelector&);

}  // namespace tensorlane::inline reduction
