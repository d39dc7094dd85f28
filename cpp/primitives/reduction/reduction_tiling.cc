#include "primitives/reduction/reduction_tiling.h"

#include <cassert>

#include "core/scratch.h"

namespace tensorlane::inline reduction {
namespace {

// Vectorizing across lines needs at least this many.
constexpr size_t kMinColumnCount = 16;
// An [axis_length, inner_count] matrix of at least this width and size is read in place, not transposed with others.
constexpr size_t kMinInPlaceWidth = 48;
constexpr size_t kMinInPlaceSize = 512;
constexpr size_t kMaxBufferedTiles = 16;

}  // namespace

ReductionTiling::ReductionTiling(const Dims& shape, int axis, DType dtype, AccessPattern pattern)
    : dtype(dtype),
      outer_count(shape.Product(0, axis)),
      axis_length(shape[axis]),
      inner_count(shape.Product(axis + 1, shape.size())) {
  assert(shape.Count() > 0);
  // Short lines are transposed into columns. An op with two passes also has to transpose its result, and ArgMaxRows is
  // fast on short float rows.
  size_t min_row_length = 16;
  if (pattern == AccessPattern::kOnePass) min_row_length = dtype == DType::kFloat32 && inner_count == 1 ? 2 : 24;
  const bool has_short_lines = axis_length < min_row_length;
  const bool has_few_columns =
      inner_count < kMinColumnCount && (!has_short_lines || outer_count * inner_count < kMinColumnCount / 2);
  layout = has_few_columns || pattern == AccessPattern::kRows ? VectorizationAxis::kRows : VectorizationAxis::kColumns;

  const size_t tile_size = kTileBytes / GetElementSize(dtype);
  const size_t matrix_size = axis_length * inner_count;
  const bool is_read_in_place =
      layout == VectorizationAxis::kColumns && inner_count >= kMinInPlaceWidth && matrix_size >= kMinInPlaceSize;
  // A block that is transposed should fit the L1 cache.
  const size_t block_capacity = layout == VectorizationAxis::kRows && inner_count == 1 ? tile_size : tile_size / 4;
  block_outer_count = is_read_in_place ? 1 : std::clamp<size_t>(block_capacity / matrix_size, 1, outer_count);

  // A block is read as one contiguous run per axis index. Buffering whole lines is worth shorter runs.
  const bool is_streaming = pattern == AccessPattern::kOnePass || (pattern == AccessPattern::kRows && inner_count == 1);
  const size_t buffer_size = is_streaming ? tile_size : kMaxBufferedTiles * tile_size;
  const size_t max_run_length = tile_size / 4;
  const size_t min_run_length = CeilDiv<size_t>(tile_size, 128);
  const size_t whole_line_count = buffer_size / axis_length;
  const bool prefers_whole_lines =
      pattern == AccessPattern::kRows || (pattern == AccessPattern::kTwoPasses && whole_line_count >= min_run_length);
  block_inner_count = std::min(
      inner_count, prefers_whole_lines ? std::clamp(whole_line_count, min_run_length, max_run_length) : max_run_length);
  chunk_length = std::min(axis_length, buffer_size / block_inner_count);
}

bool ReductionTiling::AdvanceBlock(ReductionBlock& block) const {
  block.inner_begin += block.inner_count;
  if (block.inner_begin == inner_count) {
    block.inner_begin = 0;
    block.outer_begin += block.outer_count;
  }
  block.outer_count = std::min(block_outer_count, outer_count - block.outer_begin);
  block.inner_count = std::min(block_inner_count, inner_count - block.inner_begin);
  return block.outer_count > 0;
}

}  // namespace tensorlane::inline reduction
