#include "core/cast.h"

#include "core/convert.h"
#include "core/tiles.h"

namespace tensorlane::inline core {

namespace {

// The pairs of dtypes that the host can convert in a vector loop.
bool IsConvertedByHost(DType input, DType output) {
  const auto is_small_integer = [](DType dtype) { return dtype >= DType::kInt8 && dtype <= DType::kUint32; };
  if (input == DType::kFloat32) return output == DType::kFloat64;
  return (is_small_integer(input) || input == DType::kBool) &&
         (is_small_integer(output) || output == DType::kFloat32 || output == DType::kFloat64);
}

}  // namespace

Status Cast(const Source& x, DType dtype, bool is_host_vectorized, Sink y) {
  TL_TRY(y.Open(dtype, x.shape()));
  const bool uses_host = is_host_vectorized && !x.GetDirectPointer() && !y.GetDirectPointer();
  if (x.dtype() == dtype ? !IsPacked(dtype) : uses_host && IsConvertedByHost(x.dtype(), dtype)) {
    y.CopyFrom(0, x, 0, x.count());
    return {};
  }
  const size_t tile_length =
      std::min(x.count(), kTileBytes / std::max(GetElementSize(x.dtype()), GetElementSize(dtype)));
  // Packed values are unpacked even when the dtype is unchanged, which clears the spare nibble.
  const DType read_dtype = IsPacked(x.dtype()) && IsPacked(dtype) ? DType::kUint8 : x.dtype();
  const TileReader reader(x, read_dtype, tile_length);
  TileWriter writer(y, dtype, tile_length);
  ForEachTile(x.count(), tile_length, [&](size_t offset, size_t length) {
    Convert(reader.Read(offset, length), read_dtype, writer.Begin(offset), dtype, length);
    writer.Commit(length);
  });
  return {};
}

}  // namespace tensorlane::inline core
