// Conversion between float32 and float16 bit patterns. Highway's own emulation mishandles Infinity and NaN.
#pragma once

#include <cstdint>

#include "simd/constants.h"
#include "simd/loops.h"

namespace tensorlane::inline simd {

// Exact. Takes a pattern in the high half of each lane, whose low half is zero.
HWY_INLINE Vec<float> HalfToFloat(Vec<uint32_t> half) {
  // Adding 224 to the exponent maps Infinity and NaN to float32's, and overwrites the sign. A multiplication scales the
  // other values back.
  const auto magnitude = hn::BitCast(kF32, hn::Or(hn::ShiftRight<3>(half), SplatConstant<0x70000000U>()));
  const auto normal = hn::Mul(magnitude, SplatConstant<0x1p-112F>());
  // The value interpreted as a subnormal, which is the smaller of the two only where it is one.
  const auto subnormal = hn::Sub(hn::Add(normal, normal), SplatConstant<0x1p-14F>());
  return hn::Or(hn::Min(normal, subnormal), hn::BitCast(kF32, hn::And(half, SplatConstant<0x80000000U>())));
}

// Eight values, to nearest, ties to even.
HWY_INLINE Vec<uint16_t> FloatsToHalves(Vec<float> lower, Vec<float> upper) {
  const Tag<int16_t> d16;
  const Tag<uint16_t> du16;
  // NaN gives a value that saturates to either end of int16.
  const auto round_magnitude = [&](Vec<float> value) {
    // 65536 rounds to Infinity.
    const auto magnitude =
        hn::Min(SplatConstant<65536.0F>(), hn::And(value, hn::BitCast(kF32, SplatConstant<0x7FFFFFFF>())));
    // Adding 2^13 times the value's own power of two makes the adder round at float16's last bit.
    const auto exponent = hn::And(hn::BitCast(kI32, magnitude), SplatConstant<0x7F800000>());
    const auto bias = hn::Add(hn::Max(exponent, SplatConstant<113 << 23>()), SplatConstant<13 << 23>());
    const auto sum = hn::BitCast(d16, hn::Add(magnitude, hn::BitCast(kF32, bias)));
    // The sum's low half is the significand, and its high half is the exponent, shifted left by 7.
    const auto pattern = hn::WidenMulPairwiseAdd(kI32, sum, hn::BitCast(d16, SplatConstant<(8 << 16) | 1>()));
    return hn::Sub(pattern, SplatConstant<126 << 10>());
  };
  const auto magnitudes = hn::OrderedDemote2To(d16, round_magnitude(lower), round_magnitude(upper));
  const auto signs = hn::OrderedDemote2To(d16, hn::BitCast(kI32, lower), hn::BitCast(kI32, upper));
  return hn::OrAnd(hn::Min(hn::BitCast(du16, magnitudes), SplatConstant<uint16_t{0x7E00}>()), hn::BitCast(du16, signs),
                   SplatConstant<uint16_t{0x8000}>());
}

}  // namespace tensorlane::inline simd
