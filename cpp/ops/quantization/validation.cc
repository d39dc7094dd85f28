#include "ops/quantization/validation.h"

#include "core/tiles.h"
#include "ops/quantization/kernels/scan.h"
#include "primitives/quantize/quantizer.h"

namespace tensorlane::quantization {
namespace {

// Applies find(values, count) to each tile. Returns the first index that it finds, or source.count().
template <class T, class Find>
size_t FindFirst(const Source& source, Find find) {
  const ScratchScope scope;
  const size_t tile_length = std::min(source.count(), kTileBytes / sizeof(double));
  const Reader<T> reader(source, tile_length);
  for (size_t offset = 0; offset < source.count(); offset += tile_length) {
    const size_t length = std::min(tile_length, source.count() - offset);
    const size_t index = find(reader.Read(offset, length), length);
    if (index < length) return offset + index;
  }
  return source.count();
}

double ReadValue(const Source& source, size_t index) {
  // A packed tensor must be read from an even index.
  const size_t parity = index % 2;
  return Reader<double>(source, 2).Read(index - parity, 1 + parity)[parity];
}

}  // namespace

Status CheckScales(const Source& scales, Direction direction) {
  const size_t index = FindFirst<float>(scales, [&](const float* values, size_t count) {
    const size_t finite_count = FindNonFinite(values, count);
    return direction == Direction::kQuantize ? FindZero(values, finite_count) : finite_count;
  });
  return index < scales.count() ? CheckScale("scale", ReadValue(scales, index)) : Status{};
}

Status CheckQuantizedValues(const char* name, const Source& values, DType dtype) {
  const QuantizedRange range = GetQuantizedRange(dtype);
  const QuantizedRange stored = GetQuantizedRange(values.dtype());
  if (stored.min < stored.max && range.Contains(stored.min) && range.Contains(stored.max)) return {};
  const size_t index = FindFirst<double>(
      values, [&](const double* tile, size_t count) { return FindUnrepresentable(tile, count, range); });
  TL_REQUIRE(index == values.count(), "{} must contain integers in the range of {}, {} to {}, received {} at index {}",
             name, dtype, range.min, range.max, ReadValue(values, index), index);
  return {};
}

}  // namespace tensorlane::quantization
