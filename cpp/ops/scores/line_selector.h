#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ops/scores/kernels/row_sorter.h"
#include "primitives/reduction/reduction_tiling.h"
#include "primitives/reduction/row_selection.h"
#include "primitives/selection/top_k_selector.h"

namespace tensorlane::scores {

// Finds the k >= 1 best elements of each line of a tiling in VectorizationAxis::kRows.
class LineSelector {
 public:
  LineSelector(const ReductionTiling& tiling, size_t k, NanRank nan_rank);

  // Takes the chunks of a block in order. The last one writes each line's k values and their indices.
  void Select(const void* x, size_t line_count, size_t axis_begin, size_t length, void* values, int32_t* indices) const;

 private:
  template <class T>
  void SelectWholeLines(const T* x, size_t line_count, T* values, int32_t* indices) const;
  template <class T>
  void SelectChunk(std::span<const T> row, size_t axis_begin, TopKSelector& selector, T* values,
                   int32_t* indices) const;
  template <class T>
  T ComputeLowerBound(std::span<const T> row) const;
  template <class T>
  bool TrySelectByRankSort(std::span<const T> row, T lower_bound, T* values, int32_t* indices) const;
  template <class T>
  static void WriteSelection(TopKSelector& selector, T* values, int32_t* indices);

  const ReductionTiling& tiling_;
  size_t k_;
  NanRank nan_rank_;
  size_t group_count_;               // 0 if a lower bound would cost more than it saves
  std::optional<RowSorter> sorter_;  // replaces the other methods for a large k
  TopKSelector* group_selector_ = nullptr;
  TopKSelector* line_selectors_ = nullptr;  // one per line if lines arrive in chunks, else one for all
  int32_t* candidate_indices_;
  void* candidate_scores_;
};

}  // namespace tensorlane::scores
