#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/scratch.h"
#include "primitives/matrix_tiles/matrix_tiles.h"

namespace tensorlane::detections {

// Reads selected rows of a tensor whose last axis is a row. Rows that are close together are copied in one run.
template <class T>
class SparseRowReader {
 public:
  explicit SparseRowReader(const Source& source)
      : row_length_(source.shape().back()),
        max_row_count_(std::max<size_t>(kTileBytes / sizeof(T) / row_length_, 1)),
        max_row_distance_(kRunOverheadBytes / sizeof(T) / row_length_ + 1),
        reader_(source, max_row_count_ * row_length_) {}

  // Returns row `rows[0]`, which is valid until the next call. The others are the rows that will be requested next, in
  // ascending order.
  const T* Read(std::span<const int32_t> rows) {
    assert(!rows.empty());
    const size_t row = rows[0];
    if (row < begin_ || row >= end_) {
      begin_ = row;
      end_ = row + 1;
      for (const size_t next_row : rows.subspan(1)) {
        if (next_row - end_ >= max_row_distance_ || next_row - begin_ >= max_row_count_) break;
        end_ = next_row + 1;
      }
      buffered_rows_ = reader_.Read({begin_ * row_length_, end_ - begin_, row_length_, row_length_}).data;
    }
    return buffered_rows_ + (row - begin_) * row_length_;
  }

 private:
  size_t row_length_;
  size_t max_row_count_;
  size_t max_row_distance_;
  MatrixReader<T> reader_;
  const T* buffered_rows_ = nullptr;  // rows [begin_, end_)
  size_t begin_ = 0;
  size_t end_ = 0;
};

}  // namespace tensorlane::detections
