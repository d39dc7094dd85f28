#include "ops/scores/line_selector.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <new>

#include "core/convert.h"
#include "core/scratch.h"
#include "ops/scores/kernels/top_k.h"
#include "primitives/reduction/compared_type.h"
#include "primitives/reduction/row_kernels.h"
#include "primitives/selection/thresholds.h"
#include "simd/reduce.h"

namespace tensorlane::scores {
namespace {

// From this k, a radix sort amortizes its buckets.
constexpr size_t kMinSortedCount = kTileBytes / 64;

size_t GetGroupCount(size_t length, size_t k) {
  return k + 4 <= length / (k <= kMaxRankSortCount / 2 ? 3 : 8) ? RoundUp(2 * k, kGroupMultiple) : 0;
}

// A non-decreasing map of `count` >= 2 scores to float, which keeps most of them distinct.
template <class T>
const float* ComputeFloatKeys(const T* x, size_t count) {
  if constexpr (std::is_same_v<T, float>) {
    return x;
  } else {
    auto* keys = Allocate<float>(count);
    const auto origin = static_cast<double>(x[0]);
    const auto is_near_origin = [&](T score) {
      return std::abs(static_cast<double>(score) - origin) < std::abs(origin) / 256;
    };
    if (!is_near_origin(x[1]) || !is_near_origin(x[count - 1])) {
      Convert(x, GetDType<T>(), keys, DType::kFloat32, count);
      return keys;
    }
    // Scores with a large common offset, such as timestamps or uint64 with its top bit flipped, would round together.
    for (size_t i = 0; i < count; ++i) {
      if constexpr (std::is_integral_v<T>) {
        T difference;
        if (__builtin_sub_overflow(x[i], x[0], &difference)) difference = x[0] < 0 ? INT64_MAX : INT64_MIN;
        keys[i] = static_cast<float>(difference);
      } else {
        keys[i] = static_cast<float>(x[i] - origin);
      }
    }
    return keys;
  }
}

// SelectAcrossRows for rows of 2 and a k of 2.
template <class T>
void SortPairs(const T* x, size_t row_count, T* values, int32_t* indices) {
  for (size_t i = 0; i < 2 * row_count; i += 2) {
    const int32_t best = x[i + 1] > x[i] ? 1 : 0;
    values[i] = x[i + best];
    values[i + 1] = x[i + 1 - best];
    indices[i] = std::isunordered(x[i], x[i + 1]) ? -1 : best;
    indices[i + 1] = 1 - best;
  }
}

}  // namespace

LineSelector::LineSelector(const ReductionTiling& tiling, size_t k, NanRank nan_rank)
    : tiling_(tiling),
      k_(k),
      nan_rank_(nan_rank),
      group_count_(GetGroupCount(tiling.chunk_length, k)),
      candidate_indices_(Allocate<int32_t>(2 * kMaxRankSortCount)),
      candidate_scores_(Allocate<int64_t>(std::max(kMaxRankSortCount, group_count_))) {
  assert(k >= 1 && k <= tiling.axis_length && tiling.layout == VectorizationAxis::kRows);
  const size_t line_selector_count = tiling.buffers_whole_lines() ? 1 : tiling.max_line_count();
  if (tiling.dtype == DType::kFloat32 && k >= kMinSortedCount && k >= tiling.axis_length / 3 &&
      line_selector_count == 1) {
    sorter_.emplace(tiling.axis_length, nan_rank);
    return;
  }
  group_selector_ = new (Allocate<TopKSelector>(1)) TopKSelector(k);
  line_selectors_ = Allocate<TopKSelector>(line_selector_count);
  for (size_t i = 0; i < line_selector_count; ++i)
    (new (line_selectors_ + i) TopKSelector(k))->Reserve(tiling.axis_length);
}

void LineSelector::Select(const void* x, size_t line_count, size_t axis_begin, size_t length, void* values,
                          int32_t* indices) const {
  if (sorter_) {
    for (size_t line = 0; line < line_count; ++line) {
      sorter_->SetScores({static_cast<const float*>(x) + line * length, length}, axis_begin);
      if (axis_begin + length < tiling_.axis_length) continue;
      sorter_->WriteBest(k_, static_cast<float*>(values) + line * k_, indices + line * k_);
    }
    return;
  }
  DispatchComparisonType(tiling_.dtype, [&]<class T>(T) {
    const auto* rows = static_cast<const T*>(x);
    if (tiling_.buffers_whole_lines()) return SelectWholeLines(rows, line_count, static_cast<T*>(values), indices);
    for (size_t line = 0; line < line_count; ++line) {
      SelectChunk<T>({rows + line * length, length}, axis_begin, line_selectors_[line],
                     static_cast<T*>(values) + line * k_, indices + line * k_);
    }
  });
}

template <class T>
void LineSelector::SelectWholeLines(const T* x, size_t line_count, T* values, int32_t* indices) const {
  const size_t length = tiling_.axis_length;
  if (k_ == 1) {
    const bool contains_nan = ArgMaxRows(x, line_count, length, indices, values);
    if (!contains_nan || nan_rank_ == NanRank::kHighest) return;
  }
  const bool is_batched = line_count > 2 && length <= kMaxAcrossRowLength;
  if (is_batched && length == 2 && k_ == 2) {
    SortPairs(x, line_count, values, indices);
  } else if (is_batched) {
    const ScratchScope scope;
    if (SelectAcrossRows(x, ComputeFloatKeys(x, line_count * length), line_count, length, k_, values, indices)) return;
  }
  for (size_t line = 0; line < line_count; ++line) {
    if (is_batched && indices[line * k_] >= 0) continue;
    const std::span row(x + line * length, length);
    const T lower_bound = group_count_ > 0 ? ComputeLowerBound(row) : kLowest<T>;
    if (TrySelectByRankSort(row, lower_bound, values + line * k_, indices + line * k_)) continue;
    line_selectors_->Clear();
    PushScores(row, 0, lower_bound, nan_rank_, *line_selectors_);
    WriteSelection(*line_selectors_, values + line * k_, indices + line * k_);
  }
}

template <class T>
void LineSelector::SelectChunk(std::span<const T> row, size_t axis_begin, TopKSelector& selector, T* values,
                               int32_t* indices) const {
  if (axis_begin == 0) selector.Clear();
  // After the first chunk, the selector's own threshold is enough unless the scores are increasing.
  const bool needs_bound = group_count_ > 0 && (axis_begin == 0 || row.back() >= GetMinSelectableScore<T>(selector));
  PushScores(row, axis_begin, needs_bound ? ComputeLowerBound(row) : kLowest<T>, nan_rank_, selector);
  if (axis_begin + row.size() == tiling_.axis_length) return WriteSelection(selector, values, indices);
  // Sorting raises the selector's threshold.
  if (needs_bound) selector.GetSortedEntries();
}

// A score that at least k elements reach, and usually few more: the k-th largest of the group maxima.
template <class T>
T LineSelector::ComputeLowerBound(std::span<const T> row) const {
  auto* maxima = static_cast<T*>(candidate_scores_);
  ComputeGroupMaxima(row.data(), row.size(), group_count_, maxima);
  int32_t order[kMaxRankSortCount];
  if (group_count_ <= kMaxRankSortCount && RankSort(maxima, group_count_, order)) return maxima[order[k_ - 1]];
  group_selector_->Clear();
  PushScores<T>({maxima, group_count_}, 0, kLowest<T>, nan_rank_, *group_selector_);
  return maxima[group_selector_->GetSortedEntries().back().index];
}

// The usual case for a small k. Fails if too many elements reach `lower_bound`, or if one is NaN.
template <class T>
bool LineSelector::TrySelectByRankSort(std::span<const T> row, T lower_bound, T* values, int32_t* indices) const {
  if (k_ > kMaxRankSortCount) return false;
  // After the first k elements that reach the bound, only those above it can be selected.
  FindFirstIndicesAtLeast(row.data(), row.size(), lower_bound, k_, candidate_indices_);
  const int32_t suffix_begin = candidate_indices_[k_ - 1] + 1;
  const size_t count =
      k_ + FindFirstIndicesAtLeast(row.data() + suffix_begin, row.size() - suffix_begin, GetNextAbove(lower_bound),
                                   kMaxRankSortCount + 1 - k_, candidate_indices_ + k_);
  if (count > kMaxRankSortCount) return false;
  auto* scores = static_cast<T*>(candidate_scores_);
  for (size_t i = 0; i < count; ++i) {
    if (i >= k_) candidate_indices_[i] += suffix_begin;
    scores[i] = row[candidate_indices_[i]];
  }
  int32_t order[kMaxRankSortCount];
  if (!RankSort(scores, count, order)) return false;
  for (size_t i = 0; i < k_; ++i) {
    values[i] = scores[order[i]];
    indices[i] = candidate_indices_[order[i]];
  }
  return true;
}

template <class T>
void LineSelector::WriteSelection(TopKSelector& selector, T* values, int32_t* indices) {
  for (const ScoredIndex& entry : selector.GetSortedEntries()) {
    *values++ = DecodeScore<T>(entry);
    *indices++ = entry.index;
  }
}

}  // namespace tensorlane::scores
