#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "primitives/reduction/row_selection.h"

namespace tensorlane::scores {

// Sorts whole float rows, best first and ties by index, which is faster than selecting a large part of them.
class RowSorter {
 public:
  RowSorter(size_t length, NanRank nan_rank);

  // Stores the elements from `first_index` on. May read past `scores`.
  void SetScores(std::span<const float> scores, size_t first_index) const;
  // Writes the k best elements, once all of them are set.
  void WriteBest(size_t k, float* values, int32_t* indices) const;

 private:
  size_t length_;
  NanRank nan_rank_;
  uint64_t* entries_;  // a key in the low half, which is lowest for the best score, and an index in the high half
};

}  // namespace tensorlane::scores
