#include "ops/windows/pad_batch.h"

#include <algorithm>
#include <span>

#include "core/convert.h"
#include "core/copy.h"
#include "core/tiles.h"
#include "core/validation.h"

namespace tensorlane::windows {
namespace {

void WriteMask(std::span<const int32_t> lengths, size_t width, PadSide side, const Sink& mask) {
  if (mask.count() == 0) return;
  constexpr uint64_t kZero = 0;
  const size_t element_bytes = GetElementSize(mask.dtype());
  auto* const one = Allocate<uint64_t>(2);
  one[1] = 1;
  Convert(one + 1, DType::kUint64, one, mask.dtype(), 1);
  const auto get_start = [&](size_t row) { return side == PadSide::kLeft ? width - lengths[row] : 0; };
  if (width > kTileBytes / element_bytes) {
    mask.Fill(0, mask.count(), &kZero);
    for (size_t row = 0; row < lengths.size(); ++row) mask.Fill(row * width + get_start(row), lengths[row], one);
    return;
  }
  // Each row is a window of `width` zeros, `width` ones and `width` zeros.
  const size_t row_bytes = width * element_bytes;
  auto* const pattern = Allocate<uint8_t>(3 * row_bytes);
  FillElements(pattern, 3 * width, &kZero, element_bytes);
  FillElements(pattern + row_bytes, width, one, element_bytes);
  const size_t tile_row_count = std::min(lengths.size(), 4 * kTileBytes / row_bytes);
  TileWriter writer(mask, mask.dtype(), tile_row_count * width);
  ForEachTile(lengths.size(), tile_row_count, [&](size_t first_row, size_t row_count) {
    auto* const tile = static_cast<uint8_t*>(writer.Begin(first_row * width));
    for (size_t row = 0; row < row_count; ++row) {
      const size_t length = lengths[first_row + row];
      const size_t offset = side == PadSide::kLeft ? length : 2 * width - length;
      CopyRows(tile + row * row_bytes, 0, pattern + offset * element_bytes, 0, row_bytes, 1);
    }
    writer.Commit(row_count * width);
  });
}

}  // namespace

Status CreatePaddedBatch(const Source& lengths, const Dims& item_shape, const Source& value,
                         const PadBatchOptions& options, Sink values, Sink mask) {
  TL_TRY(RequireAtLeast("length", options.length, 0));
  const std::span sizes(ReadAll<int32_t>(lengths), lengths.count());
  for (size_t i = 0; i < sizes.size(); ++i) {
    TL_REQUIRE(sizes[i] <= options.length, "sequences[{}] must be no longer than length, {}, received length {}", i,
               options.length, sizes[i]);
  }
  Dims shape{static_cast<int64_t>(sizes.size()), options.length};
  TL_TRY(mask.Open(options.mask_dtype, shape));
  for (const int64_t size : item_shape) shape.push_back(size);
  TL_TRY(values.Open(options.dtype, shape));
  values.Fill(0, values.count(), TileReader(value, options.dtype, 1).Read(0, 1));
  WriteMask(sizes, options.length, options.side, mask);
  return {};
}

}  // namespace tensorlane::windows
