#pragma once

#include <cstdint>

#include "simd/loops.h"

namespace tensorlane::inline simd {

// One bit for each lane of `mask`, whose lanes are all zeros or all ones. For WebAssembly, Highway's BitsFromMask
// emulates these instructions with multiplications.
template <class V>
HWY_INLINE uint32_t GetBitmask(V mask) {
#ifdef __EMSCRIPTEN__
  const auto bits = hn::BitCast(Tag<int8_t>(), mask).raw;
  constexpr size_t kLaneBytes = sizeof(hn::TFromV<V>);
  if constexpr (kLaneBytes == 1) return wasm_i8x16_bitmask(bits);
  if constexpr (kLaneBytes == 2) return wasm_i16x8_bitmask(bits);
  return kLaneBytes == 4 ? wasm_i32x4_bitmask(bits) : wasm_i64x2_bitmask(bits);
#else
  return static_cast<uint32_t>(hn::BitsFromMask(hn::DFromV<V>(), hn::MaskFromVec(mask)));
#endif
}

}  // namespace tensorlane::inline simd
