#include "ops/embeddings/pack_bits.h"

#include <algorithm>
#include <cstdint>

#include "core/tiles.h"
#include "ops/embeddings/kernels/pack_bits.h"

namespace tensorlane::embeddings {
namespace {

// A tile is several whole rows, or a multiple of 8 elements of one.
template <class T>
void WritePackedRows(const Source& x, const Sink& y) {
  constexpr size_t kTileLength = RoundUp<size_t>(kTileBytes / sizeof(T), 8);
  // Rows that need no padding bits are packed as one.
  const size_t row_length = x.shape().back() % 8 == 0 ? x.count() : x.shape().back();
  const size_t row_count = x.count() / row_length;
  const size_t tile_columns = std::min(row_length, kTileLength);
  const size_t tile_rows = std::min(row_count, kTileLength / tile_columns);
  const Reader<T> reader(x, tile_rows * tile_columns);
  auto* packed = Allocate<uint8_t>(tile_rows * CeilDiv<size_t>(tile_columns, 8) + kPackOverrunBytes);
  size_t output_offset = 0;
  ForEachTile(row_count, tile_rows, [&](size_t row, size_t rows_in_tile) {
    ForEachTile(row_length, tile_columns, [&](size_t column, size_t length) {
      PackRows(reader.Read(row * row_length + column, rows_in_tile * length), rows_in_tile, length, packed);
      const size_t byte_count = rows_in_tile * CeilDiv<size_t>(length, 8);
      y.Write(output_offset, byte_count, packed);
      output_offset += byte_count;
    });
  });
}

}  // namespace

Status PackBits(const Source& x, Sink y) {
  Dims shape = x.shape();
  TL_REQUIRE(shape.size() > 0, "x must have rank at least 1, received shape {}", shape);
  shape[shape.size() - 1] = CeilDiv<int64_t>(shape.back(), 8);
  TL_TRY(y.Open(DType::kUint8, shape));
  if (x.count() == 0) return {};
  // Converting to float preserves the sign of every dtype but float64, which can underflow.
  auto* write = x.dtype() == DType::kFloat64 ? WritePackedRows<double> : WritePackedRows<float>;
  if (x.dtype() == DType::kInt8) write = WritePackedRows<int8_t>;
  if (x.dtype() == DType::kUint8) write = WritePackedRows<uint8_t>;
  write(x, y);
  return {};
}

}  // namespace tensorlane::embeddings
