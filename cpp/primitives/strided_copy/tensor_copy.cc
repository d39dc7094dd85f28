// A view is split into tiles, which are shaped so that both tensors are accessed in long contiguous runs.
#include "primitives/strided_copy/tensor_copy.h"

#include <algorithm>
#include <cassert>
#include <cstdlib>

#include "core/tiles.h"

namespace tensorlane::inline strided_copy {
namespace {

// A view up to this size is copied as one tile.
constexpr size_t kSingleTileBytes = 4 * kTileBytes;
// A tile grows past kTileBytes, up to kMaxTileBytes, until its runs have this length in both tensors.
constexpr size_t kLongRunBytes = kTileBytes / 4;
constexpr size_t kMaxTileBytes = 20 * kTileBytes;
// More than kCacheWays rows whose stride is a multiple of kAliasingBytes evict each other, so they go through scratch.
constexpr size_t kCacheWays = 8;
constexpr size_t kAliasingBytes = kTileBytes / 32;
// Reading across a gap of this size costs less than another read.
constexpr size_t kMaxGapBytes = kTileBytes / 64;
// Keeps the rows of a tile from mapping to one cache set.
constexpr size_t kRowPaddingBytes = 64;

// The layout in scratch of one tensor's part of a tile.
struct Packing {
  uint64_t run_length = 1;      // elements that are contiguous in the tensor
  uint64_t scratch_length = 1;  // elements
  StridedLayout runs;           // from the tensor to scratch
  int partial_axis = -1;        // the innermost axis that the tile does not cover
  // With negative strides: the distance from the lowest element to the tile's first, in the tensor and in scratch.
  size_t tensor_origin = 0;
  size_t scratch_origin = 0;
};

// Packs tiles of the source or of the destination, as `stride` selects.
class TilePacker {
 public:
  TilePacker(const StridedLayout& view, ptrdiff_t StridedAxis::* stride, size_t element_bytes, size_t max_gap_bytes)
      : view_(view),
        stride_(stride),
        row_padding_(kRowPaddingBytes / element_bytes),
        max_gap_(max_gap_bytes / element_bytes) {
    for (int axis = 0; axis < view.rank; ++axis) {
      int index = axis;
      for (; index > 0 && GetDistance(order_[index - 1]) >= GetDistance(axis); --index)
        order_[index] = order_[index - 1];
      order_[index] = axis;
    }
  }

  // Also replaces this tensor's strides in `tile` with those of scratch.
  Packing Pack(StridedLayout* tile) const {
    Packing packing;
    for (int index = 0; index < view_.rank; ++index) {
      const int axis = order_[index];
      const size_t size = tile->axes[axis].size;
      const uint64_t max_stride = packing.run_length + (packing.partial_axis < 0 ? max_gap_ : 0);
      uint64_t stride = GetDistance(axis);
      if (size == 1 || (packing.runs.rank == 0 && stride <= max_stride)) {
        packing.run_length += (size - 1) * stride;
        packing.scratch_length += (size - 1) * stride;
      } else {
        const bool is_padded = packing.runs.rank == 0 && packing.run_length >= 4 * row_padding_;
        stride = packing.scratch_length + (is_padded ? row_padding_ : 0);
        packing.runs.axes[packing.runs.rank++] = {size, GetDistance(axis), static_cast<ptrdiff_t>(stride)};
        packing.scratch_length = stride * size;
      }
      tile->axes[axis].*stride_ = static_cast<ptrdiff_t>(stride);
      if (view_.axes[axis].*stride_ < 0) {
        tile->axes[axis].*stride_ *= -1;
        packing.tensor_origin += (size - 1) * GetDistance(axis);
        packing.scratch_origin += (size - 1) * stride;
      }
      if (packing.partial_axis < 0 && size < view_.axes[axis].size) packing.partial_axis = axis;
    }
    return packing;
  }

 private:
  ptrdiff_t GetDistance(int axis) const { return std::abs(view_.axes[axis].*stride_); }

  const StridedLayout& view_;
  ptrdiff_t StridedAxis::* stride_;
  size_t row_padding_;
  size_t max_gap_;
  int order_[kMaxRank];  // axes by ascending absolute stride
};

// Grows a tile by doubling it along the innermost partial axis of the tensor with the shorter runs.
StridedLayout ChooseTile(const StridedLayout& view, const TilePacker& input_packer, const TilePacker& output_packer,
                         size_t element_bytes) {
  StridedLayout tile = view;
  for (int axis = 0; axis < view.rank; ++axis) tile.axes[axis].size = 1;
  const auto has_long_runs = [&](const Packing& packing) {
    return packing.runs.rank == 0 || packing.run_length * element_bytes >= kLongRunBytes;
  };
  for (StridedLayout previous = tile;;) {
    const Packing input = input_packer.Pack(&tile);
    const Packing output = output_packer.Pack(&tile);
    const uint64_t bytes = std::max(input.scratch_length, output.scratch_length) * element_bytes;
    if (bytes > kMaxTileBytes) return previous;
    if (bytes > kTileBytes / 2 && has_long_runs(input) && has_long_runs(output)) return tile;
    previous = tile;
    const int axis = (input.run_length < output.run_length ? input : output).partial_axis;
    if (axis < 0) return previous;
    tile.axes[axis].size = std::min(2 * tile.axes[axis].size, view.axes[axis].size);
  }
}

void CopyTile(const Source& x, size_t source_offset, const TilePacker& input_packer, const Sink& y,
              size_t destination_offset, const TilePacker& output_packer, const StridedLayout& tile) {
  const ScratchScope scope;
  const size_t element_bytes = GetElementSize(x.dtype());
  const auto has_cache_aliasing = [&](const Packing& packing) {
    return packing.runs.rank > 0 && packing.runs.axes[0].size > kCacheWays &&
           packing.runs.axes[0].source_stride % (kAliasingBytes / element_bytes) == 0;
  };
  StridedLayout packed = tile;
  const Packing input = input_packer.Pack(&packed);
  const Packing output = output_packer.Pack(&packed);
  if (x.GetDirectPointer() && y.GetDirectPointer() && !has_cache_aliasing(input) && !has_cache_aliasing(output)) {
    return CopyStrided(y.GetDirectPointer(destination_offset), x.GetDirectPointer(source_offset), tile, element_bytes);
  }
  auto* const input_tile = Allocate<uint8_t>(input.scratch_length * element_bytes);
  StridedIterator input_run(input.runs);
  do {
    x.Copy(source_offset - input.tensor_origin + input_run.source_offset, input.run_length,
           input_tile + input_run.destination_offset * element_bytes);
  } while (input_run.Advance());
  auto* const output_tile = Allocate<uint8_t>(output.scratch_length * element_bytes);
  CopyStrided(output_tile, input_tile + input.scratch_origin * element_bytes, packed, element_bytes);
  StridedIterator output_run(output.runs);
  do {
    y.Write(destination_offset + output_run.source_offset, output.run_length,
            output_tile + output_run.destination_offset * element_bytes);
  } while (output_run.Advance());
}

void CopyTiles(const Source& x, size_t source_offset, const StridedLayout& view, const Sink& y) {
  const size_t element_bytes = GetElementSize(x.dtype());
  const TilePacker input_packer(view, &StridedAxis::source_stride, element_bytes, kMaxGapBytes);
  const TilePacker output_packer(view, &StridedAxis::destination_stride, element_bytes, 0);
  const StridedLayout max_tile = ChooseTile(view, input_packer, output_packer, element_bytes);
  StridedLayout grid = view;
  for (int axis = 0; axis < view.rank; ++axis) {
    StridedAxis& current = grid.axes[axis];
    const size_t extent = max_tile.axes[axis].size;
    const auto step = static_cast<ptrdiff_t>(extent < current.size ? extent : 0);
    current = {CeilDiv(current.size, extent), current.source_stride * step, current.destination_stride * step};
  }
  StridedIterator iterator(grid);
  do {
    StridedLayout tile = view;
    for (int axis = 0; axis < view.rank; ++axis) {
      const size_t extent = max_tile.axes[axis].size;
      tile.axes[axis].size = std::min(extent, view.axes[axis].size - iterator.index[axis] * extent);
    }
    CopyTile(x, source_offset + iterator.source_offset, input_packer, y, iterator.destination_offset, output_packer,
             tile);
  } while (iterator.Advance());
}

// Whether the runs of `outer` are so short and far apart that the host gathers their elements faster than it copies
// the gaps.
bool IsSparse(const StridedLayout& outer, size_t run_length, size_t element_bytes) {
  const StridedAxis& rows = outer.axes[outer.rank - 1];
  // In a transposition, another axis covers the gaps.
  for (int axis = 0; axis < outer.rank - 1; ++axis) {
    if (std::abs(outer.axes[axis].source_stride) < rows.source_stride) return false;
  }
  // Gathering an element takes as long as copying this many bytes.
  constexpr size_t kGatherCostBytes = 64;
  // The limits within which js/runtime/copy-rows.ts gathers in its fastest loop.
  constexpr size_t kMaxRunLength = 16;
  constexpr size_t kMinRowCount = 64;
  return element_bytes == 4 && rows.size >= kMinRowCount && run_length <= kMaxRunLength && rows.source_stride > 0 &&
         rows.source_stride * uint64_t{element_bytes} >= (run_length + 1) * kGatherCostBytes;
}

}  // namespace

void CopyView(const Source& x, size_t source_offset, const StridedLayout& view, const Sink& y) {
  assert(x.dtype() == y.dtype());
  const size_t element_bytes = GetElementSize(x.dtype());
  StridedLayout outer = view;
  const size_t run_length = outer.RemoveContiguousRun();
  if (run_length >= kMinDirectRunBytes / element_bytes || outer.rank == 0 ||
      (!x.GetDirectPointer() && !y.GetDirectPointer() && IsSparse(outer, run_length, element_bytes))) {
    const bool has_rows = outer.rank > 0 && outer.axes[outer.rank - 1].source_stride > 0;
    const StridedAxis rows = has_rows ? outer.RemoveAxis(outer.rank - 1) : StridedAxis{1, 0, 0};
    StridedIterator iterator(outer);
    do {
      y.CopyFrom(iterator.destination_offset, x, source_offset + iterator.source_offset, run_length, rows.size,
                 rows.destination_stride, rows.source_stride);
    } while (iterator.Advance());
    return;
  }

  // The view lies within the `span` elements of x that start `origin` elements before `source_offset`.
  size_t span = 1;
  size_t origin = 0;
  for (int axis = 0; axis < view.rank; ++axis) {
    const size_t distance = (view.axes[axis].size - 1) * std::abs(view.axes[axis].source_stride);
    span += distance;
    if (view.axes[axis].source_stride < 0) origin += distance;
  }
  const size_t count = view.axes[0].size * view.axes[0].destination_stride;
  if (std::max(span, count) > kSingleTileBytes / element_bytes ||
      span * element_bytes > count / run_length * kMinDirectRunBytes) {
    return CopyTiles(x, source_offset, view, y);
  }
  TileWriter writer(y, x.dtype(), count);
  const auto* input = static_cast<const uint8_t*>(TileReader(x, x.dtype(), span).Read(source_offset - origin, span));
  CopyStrided(writer.Begin(0), input + origin * element_bytes, view, element_bytes);
  writer.Commit(count);
}

}  // namespace tensorlane::inline strided_copy
