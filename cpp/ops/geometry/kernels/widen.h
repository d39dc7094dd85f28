// Vectors of double, as pairs of float or double.
#pragma once

#include "simd/loops.h"

namespace tensorlane::geometry {

// Without the barrier, LLVM converts the two lanes with scalar instructions.
HWY_INLINE auto NarrowPair(Vec<double> pair) { return OptimizationBarrier(hn::DemoteTo(hn::Full64<float>(), pair)); }

HWY_INLINE void StorePair(Vec<double> pair, double* destination) { hn::StoreU(pair, kF64, destination); }
HWY_INLINE void StorePair(Vec<double> pair, float* destination) {
  hn::StoreU(NarrowPair(pair), hn::Full64<float>(), destination);
}

}  // namespace tensorlane::geometry
