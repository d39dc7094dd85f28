#pragma once

#include <cstddef>

#include "simd/loops.h"

namespace tensorlane::inline simd {

// Transposes a square matrix of kLanes<T> vectors in registers.
// Each round of a perfect shuffle moves one bit of the row index into the column index.
template <class T, size_t kRounds = hwy::CeilLog2(kLanes<T>)>
HWY_INLINE void TransposeSquare(Vec<T>* rows) {
  constexpr size_t kHalf = kLanes<T> / 2;
  Vec<T> interleaved[kLanes<T>];
  Unroll<kHalf>([&](size_t i) {
    interleaved[2 * i] = hn::InterleaveLower(Tag<T>(), rows[i], rows[i + kHalf]);
    interleaved[2 * i + 1] = hn::InterleaveUpper(Tag<T>(), rows[i], rows[i + kHalf]);
  });
  Unroll<kLanes<T>>([&](size_t i) { rows[i] = interleaved[i]; });
  if constexpr (kRounds > 1) TransposeSquare<T, kRounds - 1>(rows);
}

}  // namespace tensorlane::inline simd
