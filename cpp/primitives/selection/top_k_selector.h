// The ranking order of every op: higher scores first, NaN above every number, and ties in insertion order.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/scratch_vector.h"

namespace tensorlane::inline selection {

struct ScoredIndex {
  static constexpr uint64_t kSign = uint64_t{1} << 63;

  // Any float or 32-bit integer is exact as a double.
  [[gnu::always_inline]] static ScoredIndex FromScore(double score, int32_t index) {
    const auto bits = std::bit_cast<uint64_t>(score);
    const uint64_t key = bits >= kSign ? -bits : bits + kSign;
    return {std::isnan(score) ? ~uint64_t{0} : key, index, bits == kSign};
  }

  double score() const { return std::bit_cast<double>(key < kSign || is_negative_zero ? -key : key - kSign); }

  uint64_t key;  // ordered as the scores are
  int32_t index;
  bool is_negative_zero;  // -0 has the key of +0
};

// Keeps the best `k` of any number of entries, in linear time. Its scratch grows with the entries that it buffers, so
// `k` may be huge; for the same reason, do not push inside a ScratchScope that ends before the selector's last use.
class TopKSelector {
 public:
  explicit TopKSelector(size_t k) : k_(k) {}

  // Allocates at once all the scratch that `push_count` pushes need, and so avoids the cost of growing.
  void Reserve(size_t push_count);

  // Push in order of index, so that the lowest index wins a tie.
  // Inlined, because passing the entry through memory stalls store forwarding, which doubles the cost.
  [[gnu::always_inline]] void Push(double score, int32_t index) { Push(ScoredIndex::FromScore(score, index)); }
  [[gnu::always_inline]] void Push(const ScoredIndex& entry) {
    if (count_ == entries_.size()) GrowOrCompact();
    entries_[count_] = entry;
    count_ += entry.key >= min_key_ ? 1 : 0;
  }

  // A score at or below this need not be pushed, unless this is -Infinity, its initial value. May be NaN.
  double GetScoreThreshold() const;
  // Entries with a lower key are discarded.
  uint64_t min_key() const { return min_key_; }
  size_t k() const { return k_; }

  // The best entries so far, at most k, best first. Valid until the next push.
  std::span<const ScoredIndex> GetSortedEntries();

  // Removes every entry, and keeps the scratch.
  void Clear() {
    count_ = 0;
    min_key_ = 0;
  }

 private:
  size_t GetMaxCapacity() const;
  void SetCapacity(size_t capacity);
  void DropWorstBuckets();
  void GrowOrCompact();

  size_t k_;
  size_t count_ = 0;
  uint64_t min_key_ = 0;
  ScratchVector<ScoredIndex> entries_;  // the first `count_` are in use
};

}  // namespace tensorlane::inline selection
