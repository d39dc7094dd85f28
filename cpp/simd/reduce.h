// Building blocks of reductions, for float, double and (comparisons only) int64_t.
#pragma once

#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "simd/constants.h"
#include "simd/loops.h"

namespace tensorlane::inline simd {

// The identity element of max.
template <class T>
constexpr T kLowest = std::is_floating_point_v<T> ? -std::numeric_limits<T>::infinity() : std::numeric_limits<T>::min();

// The larger, or `b` if either is NaN.
constexpr auto kMaxOp = []<class V>(V a, V b) {
  if constexpr (std::is_floating_point_v<hn::TFromV<V>>) {
    return hn::Max(a, b);
  } else {
    return hn::IfThenElse(hn::Gt(a, b), a, b);
  }
};

constexpr auto kMinOp = []<class V>(V a, V b) {
  if constexpr (std::is_floating_point_v<hn::TFromV<V>>) {
    return hn::Min(a, b);
  } else {
    return hn::IfThenElse(hn::Gt(a, b), b, a);
  }
};

constexpr auto kAddOp = [](auto a, auto b) { return hn::Add(a, b); };

// A running sum is the cheapest NaN detector. Infinities of both signs give a false positive, which only costs time.
template <class V>
HWY_INLINE bool HasNaN(V sum) {
  return !hn::AllTrue(hn::DFromV<V>(), hn::Eq(sum, sum));
}

// A mask as 32-bit lanes, two for each 64-bit one.
template <class T, class Mask>
HWY_INLINE Vec<int32_t> ConvertMaskToWords(Mask mask) {
  return hn::BitCast(kI32, hn::VecFromMask(Tag<T>(), mask));
}

// The masks of 16 elements as one byte each. get_mask(i) returns the mask of the vector that starts at element i.
template <class T, class GetMask>
HWY_INLINE Vec<int8_t> NarrowMasksToBytes(GetMask get_mask) {
  const auto get_words = [&](size_t i) __attribute__((always_inline)) {
    const auto low = ConvertMaskToWords<T>(get_mask(i));
    return sizeof(T) == 4 ? low : hn::ConcatEven(kI32, ConvertMaskToWords<T>(get_mask(i + 2)), low);
  };
  const auto get_halves = [&](size_t i) __attribute__((always_inline)) {
    return hn::OrderedDemote2To(Tag<int16_t>(), get_words(i), get_words(i + 4));
  };
  return hn::OrderedDemote2To(Tag<int8_t>(), get_halves(0), get_halves(8));
}

// Combines get_operand(kFirst) to get_operand(kFirst + kCount - 1) as a balanced tree.
template <size_t kCount, size_t kFirst = 0, class GetOperand, class Combine>
HWY_INLINE auto ReduceTree(GetOperand get_operand, Combine combine) {
  if constexpr (kCount == 1) {
    return get_operand(kFirst);
  } else {
    return combine(ReduceTree<kCount / 2, kFirst>(get_operand, combine),
                   ReduceTree<kCount - kCount / 2, kFirst + kCount / 2>(get_operand, combine));
  }
}

// Lane i of the result combines the lanes of get_vector(i), for i below kLanes<T>.
template <class T, class GetVector, class Combine>
HWY_INLINE Vec<T> ReduceEachVector(GetVector get_vector, Combine combine) {
  const Tag<T> d;
  const auto combine_pairs = [&](Vec<T> low, Vec<T> high) {
    return combine(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
  };
  return ReduceTree<kLanes<T>>(get_vector, combine_pairs);
}

// A vector whose first `count` lanes have every bit set, and whose other lanes are 0.
template <class T>
HWY_INLINE Vec<T> LoadPrefixMask(size_t count) {
  assert(count <= kLanes<T>);
  static constexpr auto kBytes = [] {
    std::array<uint8_t, 2 * kVectorBytes> bytes{};
    for (size_t i = 0; i < kVectorBytes; ++i) bytes[i] = 0xFF;
    return bytes;
  }();
  return hn::BitCast(Tag<T>(), LoadConstant(kBytes.data() + kVectorBytes - count * sizeof(T)));
}

}  // namespace tensorlane::inline simd
