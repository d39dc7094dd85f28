#include "ops/quantization/kernels/scan.h"

#include <algorithm>
#include <bit>

#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::quantization {
namespace {

constexpr uint32_t kSignBit = 0x80000000;
constexpr uint32_t kInfinityBits = 0x7F800000;

template <class T, class IsValid>
HWY_INLINE size_t FindInvalid(const T* values, size_t count, IsValid is_valid) {
  constexpr size_t kBlockLength = 4 * kLanes<T>;
  const Tag<T> d;
  size_t offset = 0;
  HWY_UNROLL(1)
  for (; offset + kBlockLength <= count; offset += kBlockLength) {
    const T* block = HidePointer(values + offset);
    auto mask = is_valid(hn::LoadU(d, block));
    Unroll<3>([&](size_t i) { mask = hn::And(mask, is_valid(hn::LoadU(d, block + (i + 1) * kLanes<T>))); });
    if (!hn::AllTrue(d, mask)) break;
  }
  HWY_UNROLL(1)
  for (; offset < count; offset += kLanes<T>) {
    const auto mask = is_valid(hn::LoadU(d, values + offset));
    if (!hn::AllTrue(d, mask)) return std::min(count, offset + hn::FindKnownFirstTrue(d, hn::Not(mask)));
  }
  return count;
}

}  // namespace

size_t FindNonFinite(const float* values, size_t count) {
  return FindInvalid(values, count, [](auto value) {
    const auto difference = hn::Sub(value, value);
    return hn::Eq(difference, difference);
  });
}

size_t FindZero(const float* values, size_t count) {
  return FindInvalid(values, count, [](auto value) { return hn::Ne(value, hn::Zero(kF32)); });
}

size_t FindUnrepresentable(const double* values, size_t count, QuantizedRange range) {
  const auto min = hn::Set(kF64, range.min);
  const auto max = hn::Set(kF64, range.max);
  return FindInvalid(values, count, [&](auto value) { return hn::Eq(value, hn::Trunc(hn::Clamp(value, min, max))); });
}

// Compared as int32, the greatest bit pattern is the greatest positive float; as uint32, it is the most negative one.
// NaN and Infinity are greater than both, so they need no separate check.
bool ExtendRange(const float* values, size_t count, float& min, float& max) {
  constexpr size_t kAccumulatorCount = 4;
  constexpr size_t kBlockVectors = 16;
  const auto* bits = reinterpret_cast<const int32_t*>(values);
  Vec<int32_t> signed_maxima[kAccumulatorCount];
  Vec<uint32_t> unsigned_maxima[kAccumulatorCount];
  Unroll<kAccumulatorCount>([&](size_t i) {
    signed_maxima[i] = hn::Set(kI32, std::bit_cast<int32_t>(max));
    unsigned_maxima[i] = hn::Set(kU32, std::bit_cast<uint32_t>(min) | kSignBit);
  });
  const auto accumulate = [&](size_t i, Vec<int32_t> value) {
    signed_maxima[i] = hn::Max(signed_maxima[i], value);
    unsigned_maxima[i] = hn::Max(unsigned_maxima[i], hn::BitCast(kU32, value));
  };
  size_t offset = 0;
  HWY_UNROLL(1)
  for (; offset + 4 * kBlockVectors <= count; offset += 4 * kBlockVectors) {
    const int32_t* block = HidePointer(bits + offset);
    Unroll<kBlockVectors>([&](size_t i) { accumulate(i % kAccumulatorCount, hn::LoadU(kI32, block + 4 * i)); });
  }
  HWY_UNROLL(1)
  for (; offset < count; offset += 4) {
    accumulate(0, hn::IfThenElseZero(hn::FirstN(kI32, count - offset), hn::LoadU(kI32, bits + offset)));
  }

  const auto reduce = [](auto d, const auto& maxima) -> uint32_t {
    return hn::ReduceMax(d, hn::Max(hn::Max(maxima[0], maxima[1]), hn::Max(maxima[2], maxima[3])));
  };
  const uint32_t max_bits = reduce(kI32, signed_maxima);
  const uint32_t min_bits = reduce(kU32, unsigned_maxima);
  max = std::bit_cast<float>(max_bits);
  min = std::bit_cast<float>(min_bits);
  return max_bits < kInfinityBits && min_bits < (kInfinityBits | kSignBit);
}

}  // namespace tensorlane::quantization
