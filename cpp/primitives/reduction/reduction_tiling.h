// Splits a tensor into blocks for an op that works along one axis.
//
// The tensor is viewed as [outer_count, axis_length, inner_count]. A line is a 1-D slice along the axis.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/dims.h"
#include "core/dtype.h"
#include "primitives/reduction/line_matrix.h"

namespace tensorlane::inline reduction {

// A set of lines. If `outer_count` is above 1, the block spans the whole inner dimension.
struct ReductionBlock {
  size_t outer_begin;
  size_t outer_count;
  size_t inner_begin;
  size_t inner_count;

  size_t line_count() const { return outer_count * inner_count; }
};

struct ReductionTiling {
  enum class AccessPattern {
    kOnePass,
    kTwoPasses,  // buffers whole lines where they fit
    kRows,       // one pass, always in VectorizationAxis::kRows
  };

  // `shape` must not be empty. `dtype` is the type that the kernels compute in.
  ReductionTiling(const Dims& shape, int axis, DType dtype, AccessPattern pattern);

  size_t max_line_count() const { return block_outer_count * block_inner_count; }
  bool buffers_whole_lines() const { return chunk_length == axis_length; }

  ReductionBlock GetFirstBlock() const { return {0, block_outer_count, 0, block_inner_count}; }
  // Returns false after the last block.
  bool AdvanceBlock(ReductionBlock& block) const;

  DType dtype;
  VectorizationAxis layout;
  size_t outer_count;
  size_t axis_length;
  size_t inner_count;
  // The maximum extents of a block, and of the chunks in which it is read along the axis.
  size_t block_outer_count;
  size_t block_inner_count;
  size_t chunk_length;
};

}  // namespace tensorlane::inline reduction
