#include "ops/image/level_reader.h"

#include <cmath>

namespace tensorlane::image {
namespace {

bool IsExactInFloat32(DType dtype) { return dtype == DType::kFloat32 || GetElementSize(dtype) <= 2; }

DType SelectTileDType(DType dtype, ValueRange range) {
  const bool is_identity = range.low == 0 && range.high == 255;
  if (is_identity && (dtype == DType::kUint8 || dtype == DType::kInt32)) return dtype;
  // An integer that float32 rounds is outside a range that IsRangeSafeInFloat32 accepts.
  return dtype != DType::kFloat64 && IsRangeSafeInFloat32(range) ? DType::kFloat32 : DType::kFloat64;
}

template <class T>
ValueRange FindValueRangeAs(const Source& x) {
  const size_t tile_length = std::min(x.count(), kTileBytes / sizeof(T));
  const ScratchScope scope;
  const Reader<T> reader(x, tile_length);
  ValueRange range{INFINITY, -INFINITY};
  ForEachTile(x.count(), tile_length,
              [&](size_t offset, size_t count) { range = ExtendRange(reader.Read(offset, count), count, range); });
  return range.low <= range.high ? range : ValueRange{0, 0};
}

}  // namespace

ValueRange FindValueRange(const Source& x) {
  return IsExactInFloat32(x.dtype()) ? FindValueRangeAs<float>(x) : FindValueRangeAs<double>(x);
}

LevelReader::LevelReader(const Source& x, ValueRange range, size_t capacity)
    : x_(x), range_(range), tile_dtype_(SelectTileDType(x.dtype(), range)), reader_(x, tile_dtype_, capacity) {}

void LevelReader::Read(size_t offset, size_t count, uint8_t* levels) const {
  if (tile_dtype_ == DType::kUint8) {
    x_.Copy(offset, count, levels);
    return;
  }
  const void* values = reader_.Read(offset, count);
  switch (tile_dtype_) {
    case DType::kInt32: ClampToLevels(static_cast<const int32_t*>(values), count, levels); break;
    case DType::kFloat32: ComputeLevels(static_cast<const float*>(values), count, range_, levels); break;
    default: ComputeLevels(static_cast<const double*>(values), count, range_, levels);
  }
}

}  // namespace tensorlane::image
