#include "ops/image/kernels/convolve_rows.h"

#include <array>
#include <cassert>

#include "ops/image/kernels/bytes.h"
#include "ops/image/kernels/halve.h"
#include "ops/image/kernels/split_sum.h"

namespace tensorlane::image {
namespace {

// The sums of one block of bytes.
using Sums = std::array<SplitSum, 4>;

template <bool kHasLowBits>
HWY_INLINE void AddTapPair(const uint8_t* row, size_t row_bytes, PairFactors factors, bool is_first, Sums& sums) {
  const auto first = hn::LoadU(kU8, row);
  const auto second = hn::LoadU(kU8, row + row_bytes);
  Unroll<4>([&](size_t i) {
    const auto bytes = i < 2 ? hn::InterleaveLower(kU8, first, second) : hn::InterleaveUpper(kU8, first, second);
    const auto pairs = i % 2 == 0 ? hn::PromoteLowerTo(kI16, bytes) : hn::PromoteUpperTo(kI16, bytes);
    AddSplitProducts<kHasLowBits>(pairs, factors, is_first, sums[i]);
  });
}

// With `kPairCount` 0, the window has any size, and its factors are loaded for each block.
template <bool kHasLowBits, size_t kPairCount, class Visit>
HWY_INLINE void ForEachBlockOfSums(const uint8_t* rows, size_t row_bytes, const WindowWeights* weights, Visit visit) {
  constexpr size_t kUnrolledCount = kPairCount == 0 ? 1 : kPairCount;
  const WindowWeights::SplitPair* pairs = weights->GetPairs();
  const WindowWeights::SplitPair* pairs_end = pairs + weights->pair_count;
  PairFactors factors[kUnrolledCount];
  Unroll<kUnrolledCount>([&](size_t i) { factors[i] = BroadcastFactors(pairs + i); });
  size_t offset = 0;
  HWY_UNROLL(1)
  do {
    const uint8_t* row = rows + offset;
    Sums sums;
    Unroll<kUnrolledCount>(
        [&](size_t i) { AddTapPair<kHasLowBits>(row + 2 * i * row_bytes, row_bytes, factors[i], i == 0, sums); });
    if constexpr (kPairCount == 0) {
      HWY_UNROLL(1)
      for (const WindowWeights::SplitPair* pair = pairs + 1; pair != pairs_end; ++pair) {
        row += 2 * row_bytes;
        AddTapPair<kHasLowBits>(row, row_bytes, BroadcastFactors(pair), false, sums);
      }
    }
    visit(offset, sums);
    offset += kVectorBytes;
  } while (offset != row_bytes);
}

template <bool kHasLowBits, size_t kPairCount>
HWY_NOINLINE void SumRows(const uint8_t* rows, size_t row_bytes, const WindowWeights* weights, uint8_t* output) {
  ForEachBlockOfSums<kHasLowBits, kPairCount>(rows, row_bytes, weights, [&](size_t offset, const Sums& sums) {
    StoreRoundedSums<kHasLowBits>(output + offset, [&](size_t i) { return sums[i]; });
  });
}

}  // namespace

void ConvolveRows(const uint8_t* rows, size_t row_bytes, const WindowWeights* weights, uint8_t* output) {
  assert(row_bytes > 0 && row_bytes % kBlockSize == 0);
  const size_t pair_count = weights->pair_count;
  if (weights->pattern == WeightPattern::kHalving) return HalveRows(rows, row_bytes, output);
  auto kernel = pair_count == 1 ? SumRows<false, 1> : SumRows<false, 0>;
  if (weights->pattern == WeightPattern::kGeneral) {
    kernel = pair_count == 1 ? SumRows<true, 1> : SumRows<true, 0>;
    if (pair_count == 2) kernel = SumRows<true, 2>;
  }
  kernel(rows, row_bytes, weights, output);
}

void AccumulateRows(const uint8_t* rows, size_t row_bytes, const WindowWeights* weights, int32_t* sums) {
  ForEachBlockOfSums<true, 0>(rows, row_bytes, weights, [&](size_t offset, const Sums& chunk_sums) {
    Unroll<4>([&](size_t i) { AccumulateSum(chunk_sums[i], sums + offset + 4 * i); });
  });
}

void RoundSums(const int32_t* sums, size_t count, uint8_t* output) {
  const auto half = SplatConstant<1 << (kWeightBits - 1)>();
  for (size_t offset = 0; offset < count; offset += kBlockSize) {
    StoreNarrowed(output + offset, [&](size_t i) {
      return hn::ShiftRight<kWeightBits>(hn::Add(hn::LoadU(kI32, sums + offset + 4 * i), half));
    });
  }
}

}  // namespace tensorlane::image
