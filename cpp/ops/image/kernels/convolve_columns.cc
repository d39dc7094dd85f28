#include "ops/image/kernels/convolve_columns.h"

#include <cassert>

#include "ops/image/kernels/bytes.h"
#include "ops/image/kernels/split_sum.h"
#include "simd/pointer_barrier.h"
#include "simd/transpose.h"

namespace tensorlane::image {
namespace {

// Vector `index` of a pair's values, which are ordered by channel and then by row.
HWY_INLINE Vec<int16_t> LoadValues(const ColumnPair* pair, size_t index) {
  return hn::LoadU(kI16, pair[index / kGroupCount + index % kGroupCount * kGroupStride].values);
}

// Transposes four rows of 3- or 4-byte pixels. Returns, in byte i of each lane, the AND of the fourth bytes of a row's
// columns that are i modulo 4.
HWY_INLINE Vec<uint32_t> TransposeColorRows(const uint8_t* const* rows, IndexRange columns, size_t pixel_bytes,
                                            uint16_t* output) {
  // From four pixels: red and green of each pair, then blue, then alpha.
  static constexpr uint8_t kIndices[2][kVectorBytes] = {{0, 1, 3, 4, 6, 7, 9, 10, 2, 8, 5, 11},
                                                        {0, 1, 4, 5, 8, 9, 12, 13, 2, 10, 6, 14, 3, 7, 11, 15}};
  constexpr size_t kPairLength = sizeof(ColumnPair) / sizeof(uint16_t);
  const auto indices = LoadConstant(kIndices[pixel_bytes - 3]);
  const auto low_byte = SplatConstant<uint16_t{255}>();
  const uint8_t* local_rows[] = {rows[0], rows[1], rows[2], rows[3]};
  auto alphas = SplatConstant<UINT32_MAX>();
  auto last_alphas = alphas;
  HWY_UNROLL(1)
  for (size_t offset = columns.begin * pixel_bytes; offset < columns.end * pixel_bytes; offset += 4 * pixel_bytes) {
    alphas = hn::And(alphas, last_alphas);
    Vec<uint32_t> words[kGroupHeight];
    Unroll<kGroupHeight>(
        [&](size_t i) { words[i] = hn::BitCast(kU32, ShuffleBytes(hn::LoadU(kU8, local_rows[i] + offset), indices)); });
    TransposeSquare<uint32_t>(words);
    output = HidePointer(output);
    const auto store = [&](Vec<uint32_t> bytes, size_t even_index, size_t odd_index) {
      const auto lanes = OptimizationBarrier(hn::BitCast(kU16, bytes));
      hn::StoreU(hn::And(lanes, low_byte), kU16, output + even_index * kPairLength);
      hn::StoreU(hn::ShiftRight<8>(lanes), kU16, output + odd_index * kPairLength);
    };
    store(words[0], 0, 1);
    store(words[1], 3, 4);
    store(words[2], 2, 5);
    last_alphas = words[3];
    output += 6 * kPairLength;
  }
  const size_t last_column = (columns.size() - 1) % 4;
  return hn::And(alphas, hn::Or(last_alphas, hn::Set(kU32, 0xFFFFFF00 << 8 * last_column)));
}

HWY_INLINE void TransposeGrayRows(const uint8_t* const* rows, IndexRange columns, uint16_t* output) {
  constexpr size_t kPairLength = sizeof(ColumnPair) / sizeof(uint16_t);
  const uint8_t* local_rows[] = {rows[0], rows[1], rows[2], rows[3]};
  HWY_UNROLL(1)
  for (size_t offset = columns.begin; offset < columns.end; offset += kVectorBytes) {
    Vec<uint16_t> pairs[kGroupHeight];
    Unroll<kGroupHeight>([&](size_t i) { pairs[i] = hn::BitCast(kU16, hn::LoadU(kU8, local_rows[i] + offset)); });
    Unroll<2>([&](size_t) {
      const Vec<uint16_t> zipped[] = {
          hn::InterleaveLower(kU16, pairs[0], pairs[2]), hn::InterleaveUpper(kU16, pairs[0], pairs[2]),
          hn::InterleaveLower(kU16, pairs[1], pairs[3]), hn::InterleaveUpper(kU16, pairs[1], pairs[3])};
      Unroll<kGroupHeight>([&](size_t i) { pairs[i] = zipped[i]; });
    });
    output = HidePointer(output);
    Unroll<kGroupHeight>([&](size_t i) {
      const auto bytes = OptimizationBarrier(hn::BitCast(kU8, pairs[i]));
      hn::StoreU(hn::PromoteLowerTo(kU16, bytes), kU16, output + 2 * i * kPairLength);
      hn::StoreU(hn::PromoteUpperTo(kU16, bytes), kU16, output + (2 * i + 1) * kPairLength);
    });
    output += 8 * kPairLength;
  }
}

// The sums of one channel of a window of any size. Its pairs are `stride` apart.
HWY_INLINE void SumChannel(const ColumnPair* pairs, size_t stride, const WindowWeights* weights,
                           SplitSum (&sums)[kGroupCount]) {
  Unroll<kGroupCount>([&](size_t i) { sums[i] = {hn::Zero(kI32), hn::Zero(kI32)}; });
  const WindowWeights::SplitPair* pair = weights->GetPairs();
  const WindowWeights::SplitPair* end = pair + weights->pair_count;
  HWY_UNROLL(1)
  do {
    pairs = HidePointer(pairs);
    const PairFactors factors = BroadcastFactors(pair);
    Unroll<kGroupCount>([&](size_t i) { AddSplitProducts<true>(LoadValues(pairs, i), factors, false, sums[i]); });
    pairs += stride;
  } while (++pair != end);
}

HWY_NOINLINE void ConvolveLongGrayWindow(const ColumnPair* pairs, const WindowWeights* weights, uint8_t* output) {
  SplitSum sums[kGroupCount];
  SumChannel(pairs, 1, weights, sums);
  StoreRoundedSums<true>(output, [&](size_t i) { return sums[i]; });
}

// The high and the low parts of the weights take separate loops, so that the sums of three channels fit in registers.
HWY_NOINLINE void ConvolveLongColorWindow(const ColumnPair* pairs, const WindowWeights* weights, uint8_t* output) {
  constexpr size_t kSumCount = 3 * kGroupCount;
  const auto half = SplatConstant<1 << (kHighWeightBits - 1)>();
  Vec<int32_t> sums[kSumCount];
  Unroll<kSumCount>([&](size_t i) { sums[i] = half; });
  // `part` points to the high or the low part of the first of `count` SplitPairs.
  const auto add_products = [&](const ColumnPair* pair, const void* part, size_t count) __attribute__((always_inline)) {
    const auto* bytes = static_cast<const uint8_t*>(part);
    HWY_UNROLL(1)
    for (const ColumnPair* end = pair + 3 * count; pair != end; pair += 3, bytes += sizeof(WindowWeights::SplitPair)) {
      pair = HidePointer(pair);
      const auto factors = BroadcastPair(bytes);
      Unroll<kSumCount>(
          [&](size_t i) { sums[i] = hn::Add(sums[i], hn::WidenMulPairwiseAdd(kI32, LoadValues(pair, i), factors)); });
    }
  };
  const size_t high_begin = weights->high_begin;
  add_products(pairs + 3 * high_begin, weights->GetPairs() + high_begin, weights->high_count);
  Unroll<kSumCount>([&](size_t i) { sums[i] = hn::ShiftLeft<kLowWeightBits>(sums[i]); });
  add_products(pairs, &weights->GetPairs()->low, weights->pattern == WeightPattern::kGeneral ? weights->pair_count : 0);
  Unroll<3>([&](size_t channel) {
    StoreNarrowed(output + channel * kBandHeight,
                  [&](size_t i) { return hn::ShiftRight<kWeightBits>(sums[channel * kGroupCount + i]); });
  });
}

// For a window whose weights fit in registers, which loads each value once.
template <size_t kChannelCount, size_t kPairCount, bool kHasLowBits = true>
HWY_INLINE void ConvolveShortWindow(const ColumnPair* pairs, const WindowWeights* weights, uint8_t* output) {
  PairFactors factors[kPairCount];
  Unroll<kPairCount>([&](size_t i) { factors[i] = BroadcastFactors(weights->GetPairs() + i); });
  HWY_UNROLL(1)
  for (size_t channel = 0; channel < kChannelCount; ++channel, ++pairs) {
    pairs = HidePointer(pairs);
    StoreRoundedSums<kHasLowBits>(output + channel * kBandHeight, [&](size_t group) __attribute__((always_inline)) {
      SplitSum sum;
      Unroll<kPairCount>([&](size_t i) {
        const auto values = LoadValues(pairs + i * kChannelCount, group);
        AddSplitProducts<kHasLowBits>(values, factors[i], i == 0, sum);
      });
      return sum;
    });
  }
}

template <size_t kChannelCount>
HWY_NOINLINE void ConvolveChannels(std::span<const ColumnWindow> windows, uint8_t* output) {
  HWY_UNROLL(1)
  for (const auto [first_pair, weights] : windows) {
    const size_t pair_count = weights->pair_count;
    // Only the most frequent sizes are unrolled, to limit the size of the module.
    const bool has_low_bits = weights->pattern == WeightPattern::kGeneral;
    if (pair_count == 2) {
      if (has_low_bits) {
        ConvolveShortWindow<kChannelCount, 2>(first_pair, weights, output);
      } else {
        ConvolveShortWindow<kChannelCount, 2, false>(first_pair, weights, output);
      }
    } else if (pair_count == 1) {
      ConvolveShortWindow<kChannelCount, 1>(first_pair, weights, output);
    } else if (pair_count == 3 && (has_low_bits || kChannelCount == 1)) {
      ConvolveShortWindow<kChannelCount, 3>(first_pair, weights, output);
    } else {
      (kChannelCount == 1 ? ConvolveLongGrayWindow : ConvolveLongColorWindow)(first_pair, weights, output);
    }
    output += kChannelCount * kBandHeight;
  }
}

// A block of 16 x 16 bytes is two 8 x 8 matrices of byte pairs, each of which fits in registers.
template <size_t kColumnStride>
HWY_NOINLINE void TransposeBlocks(const uint8_t* columns, size_t column_count, uint8_t* rows, size_t row_stride) {
  constexpr size_t kHalfHeight = kBandHeight / 2;
  HWY_UNROLL(1)
  for (size_t column = 0; column < column_count; column += kBlockSize, columns += kBlockSize * kColumnStride) {
    columns = HidePointer(columns);
    uint8_t* row = rows + column;
    Vec<uint16_t> pairs[2][kHalfHeight];
    Unroll<kHalfHeight>([&](size_t i) {
      const auto even = hn::LoadU(kU8, columns + 2 * i * kColumnStride);
      const auto odd = hn::LoadU(kU8, columns + (2 * i + 1) * kColumnStride);
      pairs[0][i] = hn::ZipLower(kU16, even, odd);
      pairs[1][i] = hn::ZipUpper(kU16, even, odd);
    });
    Unroll<2>([&](size_t half) {
      TransposeSquare<uint16_t>(pairs[half]);
      Unroll<kHalfHeight>([&](size_t i) {
        hn::StoreU(hn::BitCast(kU8, pairs[half][i]), kU8, row);
        row = HidePointer(row + row_stride);
      });
    });
  }
}

}  // namespace

bool TransposeToPairs(const Band& band, IndexRange columns, size_t pixel_bytes, ColumnPair* pairs) {
  assert(columns.size() > 0 && (pixel_bytes == 1 || pixel_bytes == 3 || pixel_bytes == 4));
  bool is_opaque = true;
  HWY_UNROLL(1)
  for (size_t row = 0; row < kBandHeight; row += kGroupHeight) {
    auto* output = reinterpret_cast<uint16_t*>(pairs + row / kGroupHeight * kGroupStride);
    if (pixel_bytes == 1) {
      TransposeGrayRows(&band[row], columns, output);
    } else {
      const auto alphas = TransposeColorRows(&band[row], columns, pixel_bytes, output);
      is_opaque &= hn::AllTrue(kU32, hn::Eq(alphas, hn::Set(kU32, UINT32_MAX)));
    }
  }
  return is_opaque;
}

void ConvolveColumns(std::span<const ColumnWindow> windows, size_t channel_count, uint8_t* output) {
  assert(channel_count == 1 || channel_count == 3);
  (channel_count == 1 ? ConvolveChannels<1> : ConvolveChannels<3>)(windows, output);
}

void AccumulateColumns(const ColumnPair* pairs, size_t channel_count, const WindowWeights* weights, int32_t* sums) {
  for (size_t channel = 0; channel < channel_count; ++channel, sums += kBandHeight) {
    SplitSum chunk_sums[kGroupCount];
    SumChannel(pairs + channel, channel_count, weights, chunk_sums);
    Unroll<kGroupCount>([&](size_t i) { AccumulateSum(chunk_sums[i], sums + i * kGroupHeight); });
  }
}

void TransposeToRows(const uint8_t* columns, size_t plane_count, size_t plane_bytes, uint8_t* rows) {
  assert((plane_count == 1 || plane_count == 3) && plane_bytes % kBlockSize == 0);
  const auto transpose = plane_count == 1 ? TransposeBlocks<kBandHeight> : TransposeBlocks<3 * kBandHeight>;
  for (size_t plane = 0; plane < plane_count; ++plane) {
    transpose(columns + plane * kBandHeight, plane_bytes, rows + plane * plane_bytes, plane_count * plane_bytes);
  }
}

}  // namespace tensorlane::image
