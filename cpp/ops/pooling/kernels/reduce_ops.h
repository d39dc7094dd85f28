// The binary operations of the kernels. Each takes vectors of raw bytes, so that one kernel template serves all dtypes.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "simd/loops.h"

namespace tensorlane::pooling {

constexpr Tag<uint8_t> kBytes;
using Bytes = Vec<uint8_t>;

template <class T>
HWY_INLINE Vec<T> FromBytes(Bytes bytes) {
  return hn::BitCast(Tag<T>(), bytes);
}

template <class V>
HWY_INLINE Bytes ToBytes(V vector) {
  return hn::BitCast(kBytes, vector);
}

HWY_INLINE Bytes LoadBytes(const uint8_t* source) { return hn::LoadU(kBytes, source); }
HWY_INLINE void StoreBytes(Bytes value, uint8_t* destination) { hn::StoreU(value, kBytes, destination); }

// The bits of `value`, repeated to fill eight bytes.
template <class T>
constexpr uint64_t CreatePattern(T value) {
  using Bits = hwy::MakeUnsigned<T>;
  return std::bit_cast<Bits>(value) * (UINT64_MAX / std::numeric_limits<Bits>::max());
}

HWY_INLINE Bytes BroadcastPattern(uint64_t pattern) { return ToBytes(hn::Set(Tag<uint64_t>(), pattern)); }

// Does not propagate NaN.
template <class T>
struct Max {
  using Lane = T;
  using Limits = std::numeric_limits<T>;
  static constexpr size_t kElementSize = sizeof(T);
  static constexpr bool kDetectsNan = false;
  static constexpr bool kIsSum = false;
  static constexpr uint64_t kIdentity = CreatePattern<T>(Limits::has_infinity ? -Limits::infinity() : Limits::min());
  static HWY_INLINE Bytes Apply(Bytes a, Bytes b) { return ToBytes(hn::Max(FromBytes<T>(a), FromBytes<T>(b))); }
};

// Highway's int64 Max is scalar on WebAssembly.
template <>
HWY_INLINE Bytes Max<int64_t>::Apply(Bytes a, Bytes b) {
  const auto is_greater = hn::Gt(FromBytes<int64_t>(a), FromBytes<int64_t>(b));
  return ToBytes(hn::IfThenElse(is_greater, FromBytes<int64_t>(a), FromBytes<int64_t>(b)));
}

// Its kernels return whether they may have loaded a NaN.
struct NanDetectingMax : Max<float> {
  static constexpr bool kDetectsNan = true;
};

template <class T>
struct NanPropagatingMax : Max<T> {
  // A lane with every bit set is a NaN.
  static HWY_INLINE Bytes Apply(Bytes a, Bytes b) {
    const auto is_nan = hn::VecFromMask(Tag<T>(), hn::IsEitherNaN(FromBytes<T>(a), FromBytes<T>(b)));
    return hn::Or(Max<T>::Apply(a, b), ToBytes(is_nan));
  }
};

struct MaxInt64Pair : Max<int64_t> {
  static constexpr size_t kElementSize = 16;
  static HWY_INLINE Bytes Apply(Bytes a, Bytes b) {
    const Tag<int64_t> d;
    const auto is_greater = hn::VecFromMask(d, hn::Gt(FromBytes<int64_t>(a), FromBytes<int64_t>(b)));
    const auto is_equal = hn::VecFromMask(d, hn::Eq(FromBytes<int64_t>(a), FromBytes<int64_t>(b)));
    return hn::IfVecThenElse(ToBytes(hn::DupOdd(hn::OrAnd(is_greater, is_equal, hn::DupEven(is_greater)))), a, b);
  }
};

template <class T>
struct Sum {
  using Lane = T;
  static constexpr size_t kElementSize = sizeof(T);
  static constexpr bool kDetectsNan = false;
  static constexpr bool kIsSum = true;
  static constexpr uint64_t kIdentity = CreatePattern<T>(-0.0);
  static HWY_INLINE Bytes Apply(Bytes a, Bytes b) { return ToBytes(hn::Add(FromBytes<T>(a), FromBytes<T>(b))); }
};

}  // namespace tensorlane::pooling
