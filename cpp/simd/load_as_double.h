#pragma once

#include "simd/loops.h"

namespace tensorlane::inline simd {

// Two float or double elements, as double.
template <class T>
HWY_INLINE Vec<double> LoadAsDouble(const T* source) {
  if constexpr (sizeof(T) == 4) {
    return hn::PromoteTo(kF64, hn::LoadU(hn::Full64<float>(), source));
  } else {
    return hn::LoadU(kF64, source);
  }
}

}  // namespace tensorlane::inline simd
