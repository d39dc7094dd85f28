#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/bitmask.h"
#include "simd/loops.h"
#include "simd/reduce.h"

namespace tensorlane::detections {

constexpr size_t kCompareBlockSize = 16;

// One bit per byte of a mask of T.
template <class T>
HWY_INLINE uint32_t GetMaskBytes(hn::Mask<Tag<T>> mask) {
  return GetBitmask(hn::BitCast(Tag<int8_t>(), hn::VecFromMask(Tag<T>(), mask)));
}

// Packs the masks compare(0), compare(1), ... of kCompareBlockSize elements of T into one bit per element.
template <class T, class Compare>
HWY_INLINE uint32_t CompareBlock(Compare compare) {
  return GetBitmask(
      NarrowMasksToBytes<T>([&](size_t i) __attribute__((always_inline)) { return compare(i / kLanes<T>); }));
}

}  // namespace tensorlane::detections
