#include "primitives/reduction/axis_tiles.h"

#include <cassert>

#include "core/convert.h"
#include "core/region.h"
#include "core/scratch.h"
#include "primitives/reduction/xor_words.h"
#include "primitives/strided_copy/transpose_matrices.h"

namespace tensorlane::inline reduction {
namespace {

constexpr uint64_t kInt64SignBit = uint64_t{1} << 63;

// A chunk in tensor order, as matrices whose transposes are the tiling's layout.
struct MatrixBatch {
  size_t matrix_count;
  size_t row_count;
  size_t column_count;

  bool needs_transpose() const { return row_count > 1 && column_count > 1; }
};

MatrixBatch GetMatrixBatch(const ReductionTiling& tiling, const ReductionBlock& block, size_t length) {
  if (tiling.layout == VectorizationAxis::kRows) return {block.outer_count, length, block.inner_count};
  return {1, block.outer_count, length * block.inner_count};
}

Region GetRegion(const ReductionTiling& tiling, const ReductionBlock& block, size_t axis_length, size_t axis_begin,
                 size_t length) {
  Region region;
  region.AddAxis(tiling.outer_count, block.outer_begin, block.outer_count);
  region.AddAxis(axis_length, axis_begin, length);
  region.AddAxis(tiling.inner_count, block.inner_begin, block.inner_count);
  return region;
}

// Whether a chunk's memory in the tensor already has the tiling's layout, with `tiling.inner_count` as its stride.
bool IsStridedMatrix(const ReductionTiling& tiling, const ReductionBlock& block) {
  return tiling.layout == VectorizationAxis::kColumns && block.outer_count == 1;
}

}  // namespace

const void* AxisReader::Read(const ReductionBlock& block, size_t axis_begin, size_t length) {
  assert(length <= tiling_.chunk_length && (block.outer_count == 1 || length == tiling_.axis_length));
  const size_t offset =
      (block.outer_begin * tiling_.axis_length + axis_begin) * tiling_.inner_count + block.inner_begin;
  if (data_ && offset == offset_) return data_;
  offset_ = offset;

  const MatrixBatch batch = GetMatrixBatch(tiling_, block, length);
  const bool is_plain_copy = source_.dtype() == tiling_.dtype && !batch.needs_transpose();
  data_ = source_.GetDirectPointer(offset);
  if (data_ && is_plain_copy && (IsStridedMatrix(tiling_, block) || block.inner_count == tiling_.inner_count)) {
    stride_ = IsStridedMatrix(tiling_, block) ? tiling_.inner_count : block.line_count();
    return data_;
  }

  const size_t element_bytes = GetElementSize(tiling_.dtype);
  if (!tile_) tile_ = Allocate<uint8_t>(uint64_t{tiling_.max_line_count()} * tiling_.chunk_length * element_bytes);
  data_ = tile_;
  stride_ = block.line_count();
  if (is_plain_copy) {
    source_.Copy(offset, block.inner_count, tile_, block.outer_count * length, tiling_.inner_count);
    return data_;
  }

  const ScratchScope scope;
  const Region region = GetRegion(tiling_, block, tiling_.axis_length, axis_begin, length);
  const size_t count = block.line_count() * length;
  if (batch.needs_transpose()) {
    TransposeMatrices(region.Read(source_, tiling_.dtype), batch.matrix_count, batch.row_count, batch.column_count,
                      element_bytes, tile_);
  } else {
    Convert(region.Read(source_, source_.dtype()), source_.dtype(), tile_, tiling_.dtype, count);
  }
  if (source_.dtype() == DType::kUint64) XorWords(tile_, count * element_bytes, kInt64SignBit, tile_);
  return data_;
}

AxisWriter::AxisWriter(const Sink& sink, const ReductionTiling& tiling, DType dtype, size_t axis_length,
                       size_t chunk_length)
    : sink_(sink),
      tiling_(tiling),
      dtype_(dtype),
      axis_length_(axis_length),
      capacity_(tiling.max_line_count() * chunk_length) {}

void* AxisWriter::Begin(const ReductionBlock& block, size_t axis_begin, size_t length) {
  assert(block.line_count() * length <= capacity_);
  block_ = block;
  axis_begin_ = axis_begin;
  length_ = length;
  const bool is_strided = IsStridedMatrix(tiling_, block);
  is_direct_ = sink_.GetDirectPointer() && sink_.dtype() == dtype_ &&
               (is_strided || block.inner_count == tiling_.inner_count || length == 1) &&
               !GetMatrixBatch(tiling_, block, length).needs_transpose();
  stride_ = is_direct_ && is_strided ? tiling_.inner_count : block.line_count();
  if (is_direct_) {
    return sink_.GetDirectPointer((block.outer_begin * axis_length_ + axis_begin) * tiling_.inner_count +
                                  block.inner_begin);
  }
  if (!tile_) tile_ = Allocate<uint8_t>(uint64_t{capacity_} * GetElementSize(dtype_));
  return tile_;
}

void AxisWriter::Commit() {
  if (is_direct_) return;
  const ScratchScope scope;
  const size_t byte_count = block_.line_count() * length_ * GetElementSize(dtype_);
  if (sink_.dtype() == DType::kUint64) XorWords(tile_, byte_count, kInt64SignBit, tile_);
  const Region region = GetRegion(tiling_, block_, axis_length_, axis_begin_, length_);
  void* values = tile_;
  if (const MatrixBatch batch = GetMatrixBatch(tiling_, block_, length_); batch.needs_transpose()) {
    values = region.Stage(sink_, dtype_);
    TransposeMatrices(tile_, batch.matrix_count, batch.column_count, batch.row_count, GetElementSize(dtype_), values);
  }
  region.Write(sink_, values, dtype_);
}

}  // namespace tensorlane::inline reduction
