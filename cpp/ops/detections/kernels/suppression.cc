#include "ops/detections/suppression.h"

#include <algorithm>
#include <bit>
#include <memory>

#include "core/scratch.h"
#include "core/zeros.h"
#include "ops/detections/suppressor.h"
#include "primitives/selection/thresholds.h"
#include "primitives/selection/top_k_selector.h"

namespace tensorlane::detections {
namespace {

// Candidates are sorted lazily: at first this many per requested detection, then kSortGrowth times as many as have
// been visited. Sorting more than half saves too little to risk another sort.
constexpr uint64_t kInitialSortFactor = 3;
constexpr uint64_t kSortGrowth = 8;

// An open-addressing hash table with one suppressor per label.
template <class T>
class SuppressorMap {
 public:
  SuppressorMap(size_t max_label_count, T iou_threshold)
      : slot_bits_(static_cast<int>(std::bit_width(max_label_count | 1)) + 1),
        slots_(AllocateZeros<Entry*>(size_t{1} << slot_bits_)),
        iou_threshold_(iou_threshold) {}

  [[gnu::always_inline]] Suppressor<T>& GetSuppressor(int64_t label) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    size_t slot = static_cast<uint64_t>(label) * kGoldenRatio >> (64 - slot_bits_);
    while (slots_[slot] && slots_[slot]->label != label) slot = (slot + 1) & ((size_t{1} << slot_bits_) - 1);
    if (!slots_[slot]) {
      slots_[slot] = std::construct_at(Allocate<Entry>(1), Entry{label, Suppressor<T>(iou_threshold_), last_entry_});
      last_entry_ = slots_[slot];
    }
    return slots_[slot]->suppressor;
  }

  void ResolveDeferred(int32_t* suppressors) const {
    for (const Entry* entry = last_entry_; entry; entry = entry->previous) {
      entry->suppressor.ResolveDeferred(Suppressor<T>::Choice::kAny, suppressors);
    }
  }

 private:
  struct Entry {
    int64_t label;
    Suppressor<T> suppressor;
    const Entry* previous;
  };

  int slot_bits_;
  Entry** slots_;
  const Entry* last_entry_ = nullptr;
  T iou_threshold_;
};

}  // namespace

template <class T>
std::span<int32_t> SuppressOverlaps(std::span<const Candidate<T>> candidates, const SuppressionOptions& options) {
  const size_t candidate_count = candidates.size();
  const size_t max_count = std::min(candidate_count, options.max_detections);
  auto* kept = Allocate<int32_t>(max_count);
  auto* suppressors = Allocate<int32_t>(candidate_count);
  // Each label's first box is kept, so there are no more labels than detections.
  SuppressorMap<T> map(options.ignores_labels ? 1 : max_count, RoundDownTo<T>(options.iou_threshold.value_or(1)));
  const bool suppresses = options.iou_threshold.has_value();
  const int64_t label_mask = options.ignores_labels || !suppresses ? 0 : -1;
  size_t kept_count = 0;
  for (size_t rank = 0; rank < candidate_count && kept_count < max_count;) {
    const uint64_t sort_count = std::max(kInitialSortFactor * max_count, kSortGrowth * rank);
    TopKSelector selector(sort_count > candidate_count / 2 ? candidate_count : sort_count);
    for (size_t i = 0; i < candidate_count; ++i) selector.Push(candidates[i].score, static_cast<int32_t>(i));
    const auto sorted = selector.GetSortedEntries();
    Suppressor<T>* suppressor = nullptr;
    int64_t label = 0;
    for (; rank < sorted.size() && kept_count < max_count; ++rank) {
      const Candidate<T>& candidate = candidates[sorted[rank].index];
      const auto own_rank = static_cast<int32_t>(rank);
      if (!suppressor || (candidate.label & label_mask) != label) {
        label = candidate.label & label_mask;
        suppressor = &map.GetSuppressor(label);
      }
      const int32_t suppressor_rank = suppresses ? suppressor->Add(candidate.box, own_rank) : own_rank;
      suppressors[rank] = suppressor_rank;
      kept_count += suppressor_rank == own_rank ? 1 : 0;
    }
    map.ResolveDeferred(suppressors);
    kept_count = 0;
    for (size_t i = 0; i < rank && kept_count < max_count; ++i) {
      kept[kept_count] = sorted[i].index;
      kept_count += suppressors[i] == static_cast<int32_t>(i) ? 1 : 0;
    }
  }
  return {kept, kept_count};
}

template std::span<int32_t> SuppressOverlaps(std::span<const Candidate<float>>, const SuppressionOptions&);
template std::span<int32_t> SuppressOverlaps(std::span<const Candidate<double>>, const SuppressionOptions&);

}  // namespace tensorlane::detections
