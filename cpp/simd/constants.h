// Vector constants that are loaded from memory.
//
// V8 rebuilds a `v128.const` from two 64-bit immediates at every use, even inside a loop, which takes four
// instructions. A load takes one, and a value that is loaded before a loop stays in a register or a spill slot.
#pragma once

#include <array>

#include "simd/loops.h"

namespace tensorlane::inline simd {

// Loads the first vector of a constant table, such as a shuffle mask, through a pointer that LLVM cannot fold.
template <class T>
HWY_INLINE Vec<T> LoadConstant(const T* table) {
  asm("" : "+r"(table));
  return hn::LoadU(Tag<T>(), table);
}

// `kValue` in every lane of its own type: `SplatConstant<0.5F>()`, `SplatConstant<uint8_t{15}>()`.
// LLVM does not hoist the load past stores, so call it before the loop where the kernel has registers to spare.
template <auto kValue>
HWY_INLINE auto SplatConstant() {
  using T = std::remove_cv_t<decltype(kValue)>;
  alignas(kVectorBytes) static constexpr auto kTable = [] {
    std::array<T, kLanes<T>> lanes{};
    lanes.fill(kValue);
    return lanes;
  }();
  return LoadConstant(kTable.data());
}

}  // namespace tensorlane::inline simd
