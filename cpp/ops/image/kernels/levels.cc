#include "ops/image/kernels/levels.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

#include "ops/image/band.h"
#include "ops/image/kernels/bytes.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::image {
namespace {

// Recomputes one block in float64.
HWY_NOINLINE void ComputeBlockExactly(const float* values, ValueRange range, uint8_t* levels) {
  double widened[kBlockSize];
  Unroll<kBlockSize / 2>([&](size_t i) {
    hn::StoreU(hn::PromoteTo(kF64, hn::LoadU(hn::Full64<float>(), values + 2 * i)), kF64, widened + 2 * i);
  });
  ComputeLevels(widened, kBlockSize, range, levels);
}

// Without kSubtractsLow, `range.low` is part of the bias, which is as accurate if it is at most the range's size.
template <bool kSubtractsLow>
HWY_NOINLINE void ComputeFloatLevels(const float* values, size_t count, ValueRange range, uint8_t* levels) {
  // Floats in [256, 512) are fixed-point numbers with 15 fractional bits. Adding 256.5 and truncating rounds to
  // nearest, and with the extra margin, a level within 2^-13 of a tie has a fraction of at most 2^-12.
  constexpr float kBias = 256.5F + 0x1p-13F;
  constexpr uint16_t kTieThreshold = (1 << (16 - 12)) + 1;
  const double exact_scale = 255 / (range.high - range.low);
  const auto low = hn::Set(kF32, static_cast<float>(range.low));
  const auto scale = hn::Set(kF32, static_cast<float>(exact_scale));
  const auto bias = hn::Set(kF32, static_cast<float>(kBias - (kSubtractsLow ? 0 : range.low * exact_scale)));
  const auto min_biased = SplatConstant<kBias>();
  const auto level_zero = SplatConstant<static_cast<uint16_t>(std::bit_cast<uint32_t>(256.0F) >> 15)>();
  // The odd lanes hold the exponent and the level, and are never below the threshold.
  const auto tie_threshold = SplatConstant<kTieThreshold>();
  HWY_UNROLL(1)
  for (const uint8_t* end = levels + count; levels < end; values += kBlockSize, levels += kBlockSize) {
    values = HidePointer(values);
    Vec<int32_t> bits[4];
    Unroll<4>([&](size_t j) {
      auto value = hn::LoadU(kF32, values + 4 * j);
      if constexpr (kSubtractsLow) value = hn::Sub(value, low);
      bits[j] = hn::BitCast(kI32, kMaxOp(hn::MulAdd(value, scale, bias), min_biased));
    });
    // Larger floats have larger bit patterns, so the last narrowing saturates them.
    const auto get_levels = [&](size_t j) {
      const auto biased = hn::OrderedDemote2To(kU16, hn::ShiftRight<15>(bits[j]), hn::ShiftRight<15>(bits[j + 1]));
      return hn::BitCast(kI16, hn::Sub(biased, level_zero));
    };
    hn::StoreU(hn::OrderedDemote2To(kU8, get_levels(0), get_levels(2)), kU8, levels);
    const auto min_fraction = ReduceTree<4>([&](size_t j) { return hn::BitCast(kU16, hn::ShiftLeft<1>(bits[j])); },
                                            [](auto a, auto b) { return hn::Min(a, b); });
    const auto ties = OptimizationBarrier(hn::SaturatedSub(tie_threshold, min_fraction));
    if (HWY_UNLIKELY(!hn::AllBits0(kU16, ties))) ComputeBlockExactly(values, range, levels);
  }
}

// Ignores NaN. With kSkipsInfinity, it ignores infinities too, at twice the cost.
template <bool kSkipsInfinity, class T>
HWY_NOINLINE ValueRange ExtendRangeByBlocks(const T* values, size_t count, ValueRange range) {
  constexpr size_t kVectorCount = kBlockSize / sizeof(float);
  const Tag<T> d;
  Vec<T> minima[kVectorCount];
  Vec<T> maxima[kVectorCount];
  Unroll<kVectorCount>([&](size_t j) {
    minima[j] = hn::Set(d, static_cast<T>(range.low));
    maxima[j] = hn::Set(d, static_cast<T>(range.high));
  });
  HWY_UNROLL(1)
  for (const T* end = values + count; values != end; values += kVectorCount * kLanes<T>) {
    values = HidePointer(values);
    Unroll<kVectorCount>([&](size_t j) {
      auto value = hn::LoadU(d, values + j * kLanes<T>);
      // An infinity becomes NaN.
      if constexpr (kSkipsInfinity) value = hn::Add(hn::Sub(value, value), value);
      minima[j] = kMinOp(value, minima[j]);
      maxima[j] = kMaxOp(value, maxima[j]);
    });
  }
  return {hn::ReduceMin(d, ReduceTree<kVectorCount>([&](size_t j) { return minima[j]; }, kMinOp)),
          hn::ReduceMax(d, ReduceTree<kVectorCount>([&](size_t j) { return maxima[j]; }, kMaxOp))};
}

}  // namespace

void ComputeLevels(const double* values, size_t count, ValueRange range, uint8_t* levels) {
  // Halving every term keeps the differences finite.
  const double factor = std::isinf(range.high - range.low) ? 0.5 : 1;
  const auto prescale = hn::Set(kF64, factor);
  const auto low = hn::Set(kF64, range.low * factor);
  const auto span = hn::Set(kF64, range.high * factor - range.low * factor);
  const auto max_level = SplatConstant<255.0>();
  const auto rounding_bias = SplatConstant<0x1p52>();
  const auto compute_pair = [&](const double* pair) {
    const auto level = hn::Mul(hn::Div(hn::MulSub(hn::LoadU(kF64, pair), prescale, low), span), max_level);
    const auto positive = hn::IfThenElseZero(hn::Gt(level, hn::Zero(kF64)), level);
    // The addition leaves the integer in the low bits.
    return hn::BitCast(kI32, hn::Add(hn::Min(positive, max_level), rounding_bias));
  };
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += kBlockSize) {
    StoreNarrowed(levels + i, [&](size_t j) {
      return hn::ConcatEven(kI32, compute_pair(values + i + 4 * j + 2), compute_pair(values + i + 4 * j));
    });
  }
}

// With these bounds, a level that is computed in float32 is within 2^-13 of the float64 one.
bool IsRangeSafeInFloat32(ValueRange range) {
  const double span = std::abs(range.high - range.low);
  return std::max(std::abs(range.low), std::abs(range.high)) <= 0x1p24 && span >= 0x1p-64 &&
         std::abs(range.low - static_cast<float>(range.low)) <= span * 0x1p-23;
}

void ComputeLevels(const float* values, size_t count, ValueRange range, uint8_t* levels) {
  assert(IsRangeSafeInFloat32(range));
  const bool is_near_zero = std::abs(range.low) <= std::abs(range.high - range.low);
  (is_near_zero ? ComputeFloatLevels<false> : ComputeFloatLevels<true>)(values, count, range, levels);
}

void ClampToLevels(const int32_t* values, size_t count, uint8_t* levels) {
  HWY_UNROLL(2)
  for (size_t i = 0; i < count; i += kBlockSize) {
    StoreNarrowed(levels + i, [&](size_t j) { return hn::LoadU(kI32, values + i + 4 * j); });
  }
}

template <class T>
ValueRange ExtendRange(const T* values, size_t count, ValueRange range) {
  const size_t block_count = count / kBlockSize;
  const ValueRange extended = ExtendRangeByBlocks<false>(values, block_count * kBlockSize, range);
  const bool has_infinity = std::isinf(extended.low) || std::isinf(extended.high);
  range = has_infinity ? ExtendRangeByBlocks<true>(values, block_count * kBlockSize, range) : extended;
  for (size_t i = block_count * kBlockSize; i < count; ++i) {
    const double value = values[i];
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range;
}

template ValueRange ExtendRange(const float*, size_t, ValueRange);
template ValueRange ExtendRange(const double*, size_t, ValueRange);

uint8_t FindMaxLevel(const uint8_t* levels, size_t count) {
  auto maxima = hn::Zero(kU8);
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + 4 * kVectorBytes <= count; i += 4 * kVectorBytes) {
    const uint8_t* block = HidePointer(levels + i);
    maxima = hn::Max(maxima, ReduceTree<4>([&](size_t j) { return hn::LoadU(kU8, block + j * kVectorBytes); },
                                           [](auto a, auto b) { return hn::Max(a, b); }));
  }
  uint8_t max_level = hn::ReduceMax(kU8, maxima);
  for (; i < count; ++i) max_level = std::max(max_level, levels[i]);
  return max_level;
}

}  // namespace tensorlane::image
