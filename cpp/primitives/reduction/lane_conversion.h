// Stores and accumulation of vectors in double precision, for kernel files to instantiate.
#pragma once

#include "simd/loops.h"

namespace tensorlane::inline reduction {

template <class T>
HWY_INLINE void StoreFromDouble(Vec<double> values, T* destination) {
  if constexpr (sizeof(T) == 4) {
    const hn::Full64<float> d;
    hn::StoreU(hn::DemoteTo(d, values), d, destination);
  } else {
    hn::StoreU(values, kF64, destination);
  }
}

// Adds lane i of `sums` to totals[i].
template <class T>
HWY_INLINE void AddToTotals(Vec<T> sums, double* totals) {
  const auto add = [](Vec<double> terms, double* destination) {
    hn::StoreU(hn::Add(hn::LoadU(kF64, destination), terms), kF64, destination);
  };
  if constexpr (sizeof(T) == 4) {
    add(hn::PromoteLowerTo(kF64, sums), totals);
    add(hn::PromoteLowerTo(kF64, hn::Shuffle1032(sums)), totals + 2);
  } else {
    add(sums, totals);
  }
}

}  // namespace tensorlane::inline reduction
