// Byte-level helpers that the image kernels share.
#pragma once

#include <cstdint>

#include "simd/constants.h"
#include "simd/loops.h"

namespace tensorlane::image {

constexpr Tag<uint8_t> kU8;
constexpr Tag<int16_t> kI16;
constexpr Tag<uint16_t> kU16;

// A byte index that ShuffleBytes turns into 0.
constexpr uint32_t kZeroIndex = 0x80;

// The bytes at `indices`, or 0 for kZeroIndex. WebAssembly's swizzle already does that, and TableLookupBytesOr0 would
// add a mask to it.
template <class V>
HWY_INLINE V ShuffleBytes(Vec<uint8_t> bytes, V indices) {
  return OptimizationBarrier(HWY_TARGET == HWY_WASM ? hn::TableLookupBytes(bytes, indices)
                                                    : hn::TableLookupBytesOr0(bytes, indices));
}

// Indices for ShuffleBytes: 32-bit lane i receives bytes `first` + i * `step` and `second` + i * `step`, each
// zero-extended to 16 bits.
HWY_INLINE Vec<int16_t> CreatePairIndices(uint32_t first, uint32_t second, uint32_t step) {
  const uint32_t first_lane = first | kZeroIndex << 8 | second << 16 | kZeroIndex << 24;
  const auto offsets = hn::Mul(hn::Iota(kU32, 0), hn::Set(kU32, step * 0x10001));
  return OptimizationBarrier(hn::BitCast(kI16, hn::Add(offsets, hn::Set(kU32, first_lane))));
}

HWY_INLINE int32_t LoadWord(const void* source) {
  int32_t word;
  hwy::CopyBytes<sizeof(word)>(static_cast<const uint8_t*>(source), &word);
  return word;
}

// Broadcasts the two 16-bit values at `pair`.
HWY_INLINE Vec<int16_t> BroadcastPair(const void* pair) { return hn::BitCast(kI16, hn::Set(kI32, LoadWord(pair))); }

// Whether the alpha of all four RGBA pixels is 255.
HWY_INLINE bool AreOpaque(Vec<uint8_t> pixels) {
  return hn::AllTrue(kI32, hn::Eq(hn::ShiftRight<24>(hn::BitCast(kI32, pixels)), hn::Set(kI32, -1)));
}

}  // namespace tensorlane::image
