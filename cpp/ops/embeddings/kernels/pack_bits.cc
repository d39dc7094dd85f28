#include "ops/embeddings/kernels/pack_bits.h"

#include <cassert>
#include <cstring>

#include "core/dims.h"
#include "simd/bitmask.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::embeddings {

template <class T>
void PackRows(const T* x, size_t row_count, size_t length, uint8_t* packed) {
  assert(length > 0);
  static constexpr int8_t kReversedOrder[] = {7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8};
  const auto reversed_order = LoadConstant(kReversedOrder);
  const Tag<T> d;
  const auto zero = OptimizationBarrier(hn::Zero(d));
  const auto pack_two_bytes = [&](const T* source) {
    const auto get_mask = [&](size_t i) { return hn::Gt(hn::LoadU(d, source + i), zero); };
    Vec<int8_t> masks;
    if constexpr (sizeof(T) == 1) {
      masks = hn::BitCast(Tag<int8_t>(), hn::VecFromMask(d, get_mask(0)));
    } else {
      masks = NarrowMasksToBytes<T>(get_mask);
    }
    return GetBitmask(hn::TableLookupBytes(masks, reversed_order));
  };
  const auto row_bytes = CeilDiv<size_t>(length, 8);
  const auto last_byte_mask = static_cast<uint8_t>(0xFF << (8 * row_bytes - length));
  for (size_t row = 0; row < row_count; ++row, x += length, packed += row_bytes) {
    HWY_UNROLL(1)
    for (size_t i = 0; i < row_bytes; i += 4) {
      const T* source = HidePointer(x + 8 * i);
      const uint32_t bits = pack_two_bytes(source) | pack_two_bytes(source + 16) << 16;
      std::memcpy(packed + i, &bits, sizeof bits);
    }
    packed[row_bytes - 1] &= last_byte_mask;
  }
}

template void PackRows(const int8_t*, size_t, size_t, uint8_t*);
template void PackRows(const uint8_t*, size_t, size_t, uint8_t*);
template void PackRows(const float*, size_t, size_t, uint8_t*);
template void PackRows(const double*, size_t, size_t, uint8_t*);

}  // namespace tensorlane::embeddings
