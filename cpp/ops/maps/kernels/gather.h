#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/loops.h"

namespace tensorlane::maps {

// Lane i is input[indices[i]]. Highway's GatherIndex would pass the lanes through memory.
template <class T>
HWY_INLINE Vec<T> GatherLanes(const T* input, const int32_t* indices) {
  auto lanes = hn::Set(Tag<T>(), input[indices[0]]);
  Unroll<kLanes<T> - 1>([&](size_t i) { lanes = hn::InsertLane(lanes, i + 1, input[indices[i + 1]]); });
  return lanes;
}

}  // namespace tensorlane::maps
