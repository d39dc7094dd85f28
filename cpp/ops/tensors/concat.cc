// The result is treated as rows, one for each index of the axes before `axis`. Each input supplies part of every row.
#include "ops/tensors/concat.h"

#include <algorithm>
#include <cassert>
#include <span>

#include "core/tiles.h"
#include "core/validation.h"
#include "primitives/strided_copy/run_kernels.h"
#include "primitives/strided_copy/tensor_copy.h"

namespace tensorlane::tensors {
namespace {

// What the copy needs of a Source, which is several times larger. There may be millions of inputs.
struct Part {
  int input;
  size_t count;
  const void* direct_pointer;

  Source GetSource(DType dtype) const { return {input, dtype, {static_cast<int64_t>(count)}, direct_pointer}; }
};

void CopyLongRows(std::span<const Part> parts, size_t row_count, const Sink& y) {
  size_t column = 0;
  for (const Part& part : parts) {
    const size_t length = part.count / row_count;
    y.CopyFrom(column, part.GetSource(y.dtype()), 0, length, row_count, y.count() / row_count, length);
    column += length;
  }
}

// A tile is large enough that the average read is a long run.
void CopyShortRows(std::span<const Part> parts, size_t row_count, const Sink& y) {
  const size_t element_bytes = GetElementSize(y.dtype());
  const size_t row_length = y.count() / row_count;
  const uint64_t tile_bytes = std::max<uint64_t>(kTileBytes, uint64_t{parts.size()} * kMinDirectRunBytes);
  const size_t tile_row_count = std::clamp<uint64_t>(tile_bytes / element_bytes / row_length, 1, row_count);
  TileWriter writer(y, y.dtype(), tile_row_count * row_length);
  auto* const input_tile = Allocate<uint8_t>(uint64_t{tile_row_count} * row_length * element_bytes);
  ForEachTile(row_count, tile_row_count, [&](size_t first_row, size_t count) {
    auto* destination = static_cast<uint8_t*>(writer.Begin(first_row * row_length));
    for (const Part& part : parts) {
      const size_t length = part.count / row_count;
      if (length == 0) continue;
      const size_t run_bytes = length * element_bytes;
      const void* source = part.GetSource(y.dtype()).Read(first_row * length, count * length, input_tile);
      CopyRuns(destination, static_cast<ptrdiff_t>(row_length * element_bytes), static_cast<const uint8_t*>(source),
               static_cast<ptrdiff_t>(run_bytes), run_bytes, count);
      destination += run_bytes;
    }
    writer.Commit(count * row_length);
  });
}

}  // namespace

Status Concat(int32_t input_count, Source (*get_input)(int index), int32_t axis, Sink y) {
  assert(input_count > 0);
  const Source first = get_input(0);
  const int rank = first.shape().size();
  TL_REQUIRE(rank > 0, "tensors[0] must have rank at least 1, received shape {}", first.shape());
  TL_TRY(ResolveAxis(rank, &axis));
  const std::span parts(Allocate<Part>(input_count), input_count);
  Dims shape = first.shape();
  parts[0] = {first.input(), first.count(), first.GetDirectPointer()};
  for (int i = 1; i < input_count; ++i) {
    const Source x = get_input(i);
    assert(x.dtype() == first.dtype());
    bool is_compatible = x.shape().size() == rank;
    for (int other = 0; is_compatible && other < rank; ++other) {
      is_compatible = other == axis || x.shape()[other] == shape[other];
    }
    TL_REQUIRE(is_compatible, "tensors[{}] must have the shape of tensors[0], {}, except on axis {}, received shape {}",
               i, first.shape(), axis, x.shape());
    shape[axis] += x.shape()[axis];
    parts[i] = {x.input(), x.count(), x.GetDirectPointer()};
  }
  TL_TRY(y.Open(first.dtype(), shape));
  if (y.count() == 0) return {};
  const size_t row_count = shape.Product(0, axis);
  const size_t mean_length = y.count() / row_count / parts.size();
  if (row_count == 1 || mean_length >= kMinDirectRunBytes / GetElementSize(y.dtype())) {
    CopyLongRows(parts, row_count, y);
  } else {
    CopyShortRows(parts, row_count, y);
  }
  return {};
}

}  // namespace tensorlane::tensors
