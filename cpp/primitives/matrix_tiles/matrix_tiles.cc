#include "primitives/matrix_tiles/matrix_tiles.h"

#include <cassert>
#include <cstdint>

#include "core/convert.h"
#include "core/scratch.h"

namespace tensorlane::inline matrix_tiles {
namespace {

// The host gathers a single column element by element, which costs about as much as copying this many bytes per row.
constexpr size_t kGatherOverheadBytes = 48;

void* AllocateElements(DType dtype, size_t count) { return Allocate<uint8_t>(uint64_t{count} * GetElementSize(dtype)); }

}  // namespace

UntypedMatrixReader::UntypedMatrixReader(const Source& source, DType dtype, size_t capacity)
    : source_(source),
      dtype_(dtype),
      capacity_(capacity),
      converted_(dtype == source.dtype() ? nullptr : AllocateElements(dtype, capacity)),
      stored_(converted_ || !source.GetDirectPointer() ? AllocateElements(source.dtype(), capacity) : nullptr) {}

MatrixView<const void> UntypedMatrixReader::Read(const MatrixTile& tile) const {
  const auto [offset, row_count, column_count, stride] = tile;
  const size_t span_length = (row_count - 1) * stride + column_count;
  assert(row_count >= 1 && column_count >= 1 && offset + span_length <= source_.count());
  if (IsInPlace()) return {source_.GetDirectPointer(offset), stride};

  assert(row_count * column_count <= capacity_ && (row_count == 1 || column_count <= stride));
  const size_t max_gap_bytes = column_count == 1 ? kGatherOverheadBytes : kRunOverheadBytes;
  const size_t max_gap = source_.GetDirectPointer() ? 0 : max_gap_bytes / GetElementSize(source_.dtype());
  const bool reads_span = span_length <= capacity_ && stride <= column_count + max_gap;
  const void* values = stored_;
  if (reads_span) {
    values = source_.Read(offset, span_length, stored_);
  } else {
    source_.Copy(offset, column_count, stored_, row_count, stride);
  }
  if (converted_) {
    Convert(values, source_.dtype(), converted_, dtype_, reads_span ? span_length : row_count * column_count);
    values = converted_;
  }
  return {values, reads_span ? stride : column_count};
}

UntypedMatrixWriter::UntypedMatrixWriter(const Sink& sink, DType dtype, size_t capacity)
    : sink_(sink),
      dtype_(dtype),
      computed_(dtype == sink.dtype() ? nullptr : AllocateElements(dtype, capacity)),
      stored_(computed_ || !sink.GetDirectPointer() ? AllocateElements(sink.dtype(), capacity) : nullptr) {}

MatrixView<void> UntypedMatrixWriter::Begin(const MatrixTile& tile) const {
  if (!stored_) return {sink_.GetDirectPointer(tile.offset), tile.stride};
  return {computed_ ? computed_ : stored_, tile.column_count};
}

void UntypedMatrixWriter::Commit(const MatrixTile& tile) const {
  if (computed_) Convert(computed_, dtype_, stored_, sink_.dtype(), tile.row_count * tile.column_count);
  if (stored_) sink_.Write(tile.offset, tile.column_count, stored_, tile.row_count, tile.stride);
}

}  // namespace tensorlane::inline matrix_tiles
