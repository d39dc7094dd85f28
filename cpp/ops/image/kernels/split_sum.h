// Pillow's weighted sums, which both passes compute separately for the high and the low parts of the weights.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/image/kernels/bytes.h"
#include "ops/image/kernels/weights.h"

namespace tensorlane::image {

struct SplitSum {
  Vec<int32_t> high;
  Vec<int32_t> low;
};

struct PairFactors {
  Vec<int16_t> high;
  Vec<int16_t> low;
};

HWY_INLINE PairFactors BroadcastFactors(const WindowWeights::SplitPair* pair) {
  return {BroadcastPair(&pair->high), BroadcastPair(&pair->low)};
}

// Each 32-bit lane of `values` holds two taps. With `is_first`, it initializes `sum`.
template <bool kHasLowBits>
HWY_INLINE void AddSplitProducts(Vec<int16_t> values, PairFactors factors, bool is_first, SplitSum& sum) {
  const auto accumulate = [&](Vec<int32_t>& part, Vec<int16_t> weights) {
    const auto product = hn::WidenMulPairwiseAdd(kI32, values, weights);
    part = is_first ? product : hn::Add(part, product);
  };
  accumulate(sum.high, factors.high);
  if constexpr (kHasLowBits) accumulate(sum.low, factors.low);
}

// Adds `sum` to four totals with kWeightBits fractional bits.
HWY_INLINE void AccumulateSum(SplitSum sum, int32_t* totals) {
  hn::StoreU(hn::Add(hn::Add(hn::ShiftLeft<kLowWeightBits>(sum.high), sum.low), hn::LoadU(kI32, totals)), kI32, totals);
}

// Stores get_sum(0) to get_sum(3) as 16 rounded and clamped bytes.
template <bool kHasLowBits, class GetSum>
HWY_INLINE void StoreRoundedSums(uint8_t* output, GetSum get_sum) {
  const auto get_doubled = [&](size_t i) __attribute__((always_inline)) {
    SplitSum sum = get_sum(i);
    if constexpr (kHasLowBits) sum.high = hn::Add(sum.high, hn::ShiftRight<kLowWeightBits>(sum.low));
    return hn::ShiftRight<kHighWeightBits - 1>(sum.high);
  };
  // One average with 0 rounds eight values.
  const auto round = [&](size_t i) __attribute__((always_inline)) {
    const auto first = get_doubled(i);
    const auto doubled = hn::OrderedDemote2To(kU16, first, get_doubled(i + 1));
    return OptimizationBarrier(hn::BitCast(kI16, hn::AverageRound(doubled, hn::Zero(kU16))));
  };
  const auto lower = round(0);
  hn::StoreU(hn::OrderedDemote2To(kU8, lower, round(2)), kU8, output);
}

}  // namespace tensorlane::image
