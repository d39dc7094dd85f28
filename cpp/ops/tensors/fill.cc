#include "ops/tensors/fill.h"

#include "core/tiles.h"

namespace tensorlane::tensors {

Status Full(const Dims& shape, const Source& value, DType dtype, Sink y) {
  TL_TRY(y.Open(dtype, shape));
  const void* element = TileReader(value, dtype, 1).Read(0, 1);
  if (!IsPacked(dtype)) {
    y.Fill(0, y.count(), element);
    return {};
  }
  uint8_t* packed_byte = Allocate<uint8_t>(1);
  *packed_byte = (*static_cast<const uint8_t*>(element) & 15) * 0x11;
  y.Fill(0, y.count() / 2, packed_byte);
  *packed_byte &= 15;
  y.Fill(y.count() / 2, y.count() % 2, packed_byte);
  return {};
}

}  // namespace tensorlane::tensors
