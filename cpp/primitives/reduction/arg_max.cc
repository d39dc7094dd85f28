#include "primitives/reduction/arg_max.h"

#include <algorithm>

#include "core/copy.h"
#include "core/tiles.h"
#include "core/validation.h"
#include "primitives/reduction/axis_maxima.h"
#include "primitives/reduction/byte_arg_max.h"
#include "primitives/reduction/compared_type.h"

namespace tensorlane::inline reduction {
namespace {

template <class T>
void WriteIndices(const Source& x, const ReductionTiling& tiling, const Sink& indices) {
  AxisReader reader(x, tiling);
  AxisWriter writer(indices, tiling, DType::kInt32, 1, 1);
  AxisMaxima<T> maxima(tiling);
  ReductionBlock block = tiling.GetFirstBlock();
  do {
    maxima.Find(reader, block);
    CopyRows(writer.Begin(block, 0, 1), 0, maxima.indices(), 0, block.line_count() * sizeof(int32_t), 1);
    writer.Commit();
  } while (tiling.AdvanceBlock(block));
}

// Rows of 8-bit integers that fit a tile are compared without conversion.
template <class T>
void WriteByteRowIndices(const Source& x, size_t length, const Sink& indices) {
  const size_t tile_rows = std::min(indices.count(), kTileBytes / std::max(length, sizeof(int32_t)));
  const Reader<T> reader(x, tile_rows * length);
  Writer<int32_t> writer(indices, tile_rows);
  ForEachTile(indices.count(), tile_rows, [&](size_t row, size_t row_count) {
    ArgMaxByteRows(reader.Read(row * length, row_count * length), row_count, length, writer.Begin(row));
    writer.Commit(row_count);
  });
}

}  // namespace

Status ArgMax(const Source& x, int32_t axis, bool keep_dims, Sink indices) {
  TL_TRY(ResolveAxis(x.shape().size(), &axis));
  Dims shape;
  for (int i = 0; i < x.shape().size(); ++i) {
    if (i != axis || keep_dims) shape.push_back(i == axis ? 1 : x.shape()[i]);
  }
  TL_REQUIRE(x.count() > 0 || shape.Count() == 0, "x must not be empty along axis {}, received shape {}", axis,
             x.shape());
  TL_TRY(indices.Open(DType::kInt32, shape));
  if (x.count() == 0) return {};

  const ReductionTiling tiling(x.shape(), axis, GetComparisonDType(x.dtype()),
                               ReductionTiling::AccessPattern::kOnePass);
  const bool is_byte = x.dtype() == DType::kInt8 || x.dtype() == DType::kUint8;
  if (is_byte && tiling.inner_count == 1 && tiling.axis_length <= kTileBytes) {
    const auto write = x.dtype() == DType::kInt8 ? WriteByteRowIndices<int8_t> : WriteByteRowIndices<uint8_t>;
    write(x, tiling.axis_length, indices);
  } else {
    DispatchComparisonType(tiling.dtype, [&]<class T>(T) { WriteIndices<T>(x, tiling, indices); });
  }
  return {};
}

}  // namespace tensorlane::inline reduction
