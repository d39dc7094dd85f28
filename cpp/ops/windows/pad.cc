// The result is tiled along the outermost axis whose slices fit a tile. A tile is read with that axis's padding, and
// the inner axes are then padded one at a time.
#include "ops/windows/pad.h"

#include <cstring>

#include "core/copy.h"
#include "core/range.h"
#include "core/tiles.h"
#include "ops/windows/plans.h"
#include "primitives/strided_copy/run_kernels.h"
#include "primitives/strided_copy/tensor_copy.h"

namespace tensorlane::windows {
namespace {

class MemoryItemReader final : public ItemReader {
 public:
  MemoryItemReader(const void* items, size_t item_bytes)
      : items_(static_cast<const uint8_t*>(items)), item_bytes_(item_bytes) {}
  const uint8_t* Read(uint64_t first, size_t /*count*/) const override { return items_ + first * item_bytes_; }

 private:
  const uint8_t* items_;
  size_t item_bytes_;
};

class SourceItemReader final : public ItemReader {
 public:
  SourceItemReader(const Source& x, size_t offset, size_t item_length, void* tile)
      : x_(x), offset_(offset), item_length_(item_length), tile_(tile) {}
  const uint8_t* Read(uint64_t first, size_t count) const override {
    return static_cast<const uint8_t*>(x_.Read(offset_ + first * item_length_, count * item_length_, tile_));
  }

 private:
  const Source& x_;
  size_t offset_;
  size_t item_length_;
  void* tile_;
};

// PaddedAxis::Copy from memory. Rows that fit a vector take one shuffle, whose indices come from padding 0, 1, 2, ...
void PadRows(const PaddedAxis& axis, int64_t pad_begin, size_t output_size, const uint8_t* source, uint8_t* destination,
             size_t row_count) {
  constexpr size_t kMinShuffleRows = 64;
  const size_t item_bytes = axis.item_length * axis.element_bytes;
  const size_t row_bytes = output_size * item_bytes;
  const size_t rows_per_vector = ShufflePlan::kBytes / row_bytes;
  if (rows_per_vector > 0 && row_count >= kMinShuffleRows) {
    constexpr uint64_t kConstantIndices = 0x0101010101010101U * ShufflePlan::kConstantIndex;
    auto* bytes = Allocate<uint8_t>(ShufflePlan::kBytes);
    const MemoryItemReader pattern(bytes, item_bytes);
    ShufflePlan plan;
    plan.destination_stride = rows_per_vector * row_bytes;
    plan.source_stride = static_cast<ptrdiff_t>(rows_per_vector * axis.size * item_bytes);
    std::memset(bytes, 0, ShufflePlan::kBytes);
    axis.Copy(pattern, -pad_begin, output_size, plan.constants, rows_per_vector);
    for (size_t i = 0; i < ShufflePlan::kBytes; ++i) bytes[i] = i;
    PaddedAxis index_axis = axis;
    index_axis.constant = &kConstantIndices;
    index_axis.Copy(pattern, -pad_begin, output_size, plan.indices, rows_per_vector);
    const size_t iteration_count = RepeatShuffle(destination, (row_count - 1) * row_bytes, source, plan);
    source += iteration_count * plan.source_stride;
    destination += iteration_count * plan.destination_stride;
    row_count -= iteration_count * rows_per_vector;
  }
  axis.Copy(MemoryItemReader(source, item_bytes), -pad_begin, output_size, destination, row_count);
}

class Padder {
 public:
  // Merges adjacent axes that have no padding. Axis 0 never has any.
  Padder(const Source& x, const Dims& pads, PadMode mode, const void* constant, const Sink& y)
      : x_(x), y_(y), mode_(mode), constant_(constant), element_bytes_(GetElementSize(x.dtype())) {
    const int rank = x.shape().size();
    input_shape_.push_back(1);
    output_shape_.push_back(1);
    pad_begins_.push_back(0);
    for (int axis = 0; axis < rank; ++axis) {
      const int64_t size = x.shape()[axis];
      const int64_t padding = pads[axis] + pads[rank + axis];
      if (const int last = input_shape_.size() - 1; padding == 0 && !IsPadded(last)) {
        output_shape_[last] = input_shape_[last] *= size;
        continue;
      }
      if (padding > 0) last_padded_axis_ = input_shape_.size();
      input_shape_.push_back(size);
      output_shape_.push_back(size + padding);
      pad_begins_.push_back(pads[axis]);
    }
  }

  // Writes the part of y that `axis` and the inner axes span.
  void Write(int axis, size_t input_offset, size_t output_offset) const {
    const PaddedAxis padded = GetPaddedAxis(axis);
    const size_t slice_length = GetStride(output_shape_, axis);
    const Range interior{pad_begins_[axis], pad_begins_[axis] + padded.size};
    const size_t interior_offset = output_offset + interior.begin * slice_length;
    const size_t interior_length = padded.size * slice_length;
    const bool copies_rows = HasLongRows(axis);
    if (copies_rows && mode_ == PadMode::kConstant) return WriteRowsWithConstant(axis, input_offset, output_offset);
    if (copies_rows || slice_length > kTileBytes / element_bytes_) {
      for (int64_t position = 0; position < output_shape_[axis]; ++position, output_offset += slice_length) {
        const PaddedAxis::IndexRun run = padded.GetRunAt(position - interior.begin);
        if (run.step == 0 && mode_ == PadMode::kConstant) {
          y_.Fill(output_offset, slice_length, constant_);
        } else {
          Write(axis + 1, input_offset + run.first * padded.item_length, output_offset);
        }
      }
      return;
    }
    if (axis < last_padded_axis_ ? interior_length <= kTileBytes / element_bytes_
                                 : interior_length < kMinDirectRunBytes / element_bytes_) {
      return WriteTiles(axis, input_offset, output_offset, {0, output_shape_[axis]});
    }
    WritePadding(axis, input_offset, output_offset, {0, interior.begin});
    if (axis < last_padded_axis_) {
      WriteTiles(axis, input_offset, output_offset, interior);
    } else {
      y_.CopyFrom(interior_offset, x_, input_offset, interior_length);
    }
    WritePadding(axis, input_offset, output_offset, {interior.end, output_shape_[axis]});
  }

 private:
  static size_t GetStride(const Dims& shape, int axis) { return shape.Product(axis + 1, shape.size()); }
  bool IsPadded(int axis) const { return input_shape_[axis] != output_shape_[axis]; }
  PaddedAxis GetPaddedAxis(int axis) const {
    return {mode_, input_shape_[axis], GetStride(input_shape_, axis), element_bytes_, constant_};
  }

  // Whether the slices of `axis` are rows so long that copying each one directly beats the passes through a tile. A row
  // of a host array takes one host copy in constant mode, and up to five in the others.
  bool HasLongRows(int axis) const {
    if (axis + 1 != last_padded_axis_) return false;
    const size_t row_length = GetStride(input_shape_, axis);
    if (mode_ == PadMode::kConstant) return row_length >= kMinDirectRunBytes / 2 / element_bytes_;
    return !(x_.GetDirectPointer() && y_.GetDirectPointer()) && row_length >= 4 * kMinDirectRunBytes / element_bytes_;
  }

  // In memory, the padding after one row and before the next is one fill. In a host array, a fill costs a call, so one
  // covers a tile of rows, which are then copied while it is in the cache.
  void WriteRowsWithConstant(int axis, size_t input_offset, size_t output_offset) const {
    const size_t row_length = GetStride(input_shape_, axis);
    const size_t stride = GetStride(output_shape_, axis);
    const size_t end = output_offset + output_shape_[axis] * stride;
    const size_t first_row_offset =
        output_offset + pad_begins_[axis] * stride + pad_begins_[axis + 1] * GetStride(output_shape_, axis + 1);
    const bool fills_each_row = y_.GetDirectPointer() || stride > 4 * kMinDirectRunBytes / element_bytes_;
    ForEachTile(input_shape_[axis], fills_each_row ? 1 : kTileBytes / element_bytes_ / stride,
                [&](size_t row, size_t row_count) {
                  const size_t row_offset = first_row_offset + row * stride;
                  const size_t fill_end = row_offset + (row_count - 1) * stride;
                  y_.Fill(output_offset, fill_end - output_offset, constant_);
                  y_.CopyFrom(row_offset, x_, input_offset + row * row_length, row_length, row_count, stride,
                              row_length);
                  output_offset = fill_end + row_length;
                });
    y_.Fill(output_offset, end - output_offset, constant_);
  }

  void WritePadding(int axis, size_t input_offset, size_t output_offset, Range positions) const {
    if (mode_ != PadMode::kConstant) return WriteTiles(axis, input_offset, output_offset, positions);
    const size_t slice_length = GetStride(output_shape_, axis);
    y_.Fill(output_offset + positions.begin * slice_length, positions.size() * slice_length, constant_);
  }

  // Writes `positions` of an axis whose slices fit a tile.
  void WriteTiles(int axis, size_t input_offset, size_t output_offset, Range positions) const {
    const PaddedAxis padded = GetPaddedAxis(axis);
    const size_t slice_length = GetStride(output_shape_, axis);
    const size_t max_count = kTileBytes / element_bytes_ / slice_length;
    ForEachTile(positions.size(), max_count, [&](size_t tile_start, size_t count) {
      const ScratchScope scope;
      const size_t first = positions.begin + tile_start;
      const size_t tile_offset = output_offset + first * slice_length;
      const auto allocate_tile = [&] { return Allocate<uint8_t>(count * slice_length * element_bytes_); };
      const SourceItemReader items(x_, input_offset, padded.item_length, allocate_tile());
      const auto* tile = static_cast<const uint8_t*>(
          padded.Read(items, static_cast<int64_t>(first) - pad_begins_[axis], count, allocate_tile()));
      auto* const direct_output = static_cast<uint8_t*>(y_.GetDirectPointer(tile_offset));
      if (mode_ == PadMode::kConstant && axis + 1 < last_padded_axis_ &&
          GetStride(output_shape_, last_padded_axis_ - 1) * element_bytes_ > ShufflePlan::kBytes) {
        uint8_t* output = direct_output ? direct_output : allocate_tile();
        PadInnerAxesWithConstant(axis, count, tile, output);
        tile = output;
      } else {
        size_t row_count = count;
        for (int inner = axis + 1; inner <= last_padded_axis_; row_count *= output_shape_[inner++]) {
          if (!IsPadded(inner)) continue;
          uint8_t* output = direct_output && inner == last_padded_axis_ ? direct_output : allocate_tile();
          PadRows(GetPaddedAxis(inner), pad_begins_[inner], output_shape_[inner], tile, output, row_count);
          tile = output;
        }
      }
      if (tile != direct_output) y_.Write(tile_offset, count * slice_length, tile);
    });
  }

  // One fill and one strided copy, in place of three strided copies for each of several axes.
  void PadInnerAxesWithConstant(int axis, size_t count, const uint8_t* source, uint8_t* destination) const {
    FillElements(destination, count * GetStride(output_shape_, axis), constant_, element_bytes_);
    StridedLayout layout;
    for (int inner = axis; inner < input_shape_.size(); ++inner) {
      const size_t stride = GetStride(output_shape_, inner);
      if (inner > axis) destination += pad_begins_[inner] * stride * element_bytes_;
      layout.AppendAxis(inner == axis ? static_cast<int64_t>(count) : input_shape_[inner],
                        static_cast<int64_t>(GetStride(input_shape_, inner)), static_cast<int64_t>(stride));
    }
    CopyStrided(destination, source, layout, element_bytes_);
  }

  const Source& x_;
  const Sink& y_;
  PadMode mode_;
  const void* constant_;
  size_t element_bytes_;
  Dims input_shape_;
  Dims output_shape_;
  Dims pad_begins_;
  int last_padded_axis_ = 0;
};

}  // namespace

Status Pad(const Source& x, const Dims& pads, PadMode mode, const Source& value, Sink y) {
  TL_ASSIGN_OR_RETURN(shape, PlanPad(x.shape(), pads, mode));
  TL_TRY(y.Open(x.dtype(), shape));
  const void* constant = TileReader(value, x.dtype(), 1).Read(0, 1);
  if (x.count() == 0) {
    y.Fill(0, y.count(), constant);
  } else {
    Padder(x, pads, mode, constant, y).Write(0, 0, 0);
  }
  return {};
}

}  // namespace tensorlane::windows
