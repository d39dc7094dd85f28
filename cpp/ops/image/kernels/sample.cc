#include "ops/image/kernels/sample.h"

#include <cassert>

#include "ops/image/kernels/bytes.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::image {
namespace {

HWY_INLINE Vec<uint8_t> GatherWords(const uint8_t* row, const uint32_t* offsets) {
  const auto load = [&](size_t i) { return LoadWord(row + offsets[i]); };
  return hn::BitCast(kU8, hn::Dup128VecFromValues(kI32, load(0), load(1), load(2), load(3)));
}

// Narrows the eight weighted sums of get_sums(first) and get_sums(first + 1) to kIntermediateBits.
template <class GetSums>
HWY_INLINE Vec<int16_t> NarrowSums(GetSums get_sums, size_t first) {
  constexpr int kShift = kLinearWeightBits - kIntermediateBits;
  return hn::OrderedDemote2To(kI16, hn::ShiftRight<kShift>(get_sums(first)),
                              hn::ShiftRight<kShift>(get_sums(first + 1)));
}

// Rounds the 16 values of get_values(0) and get_values(8), which have two fractional bits, and stores them as bytes.
template <class GetValues>
HWY_INLINE void StoreRoundedBytes(Vec<int16_t> half, uint8_t* output, GetValues get_values) {
  const auto round = [&](size_t i) { return hn::ShiftRight<2>(hn::Add(get_values(i), half)); };
  hn::StoreU(hn::OrderedDemote2To(kU8, round(0), round(8)), kU8, output);
}

template <size_t kPixelBytes>
HWY_NOINLINE bool InterpolatePlanes(const uint8_t* row, const uint32_t* offsets, const WeightPair* weights,
                                    size_t length, int16_t* output) {
  auto alphas = SplatConstant<uint8_t{255}>();
  HWY_UNROLL(1)
  for (const int16_t* end = output + length; output != end; output += 8, offsets += 8, weights += 8) {
    offsets = HidePointer(offsets);
    weights = HidePointer(weights);
    Vec<int32_t> sums[3][2];
    Unroll<2>([&](size_t half) {
      // Only the lower half of each load is used.
      const auto load = [&](size_t i) { return hn::LoadU(kU8, row + offsets[4 * half + i]); };
      const auto first = OptimizationBarrier(hn::ZipLower(kU16, load(0), load(1)));
      const auto second = OptimizationBarrier(hn::ZipLower(kU16, load(2), load(3)));
      // Each 32-bit lane holds one channel of four pixels.
      const auto left = OptimizationBarrier(hn::BitCast(kU8, hn::InterleaveLower(kU16, first, second)));
      auto right = OptimizationBarrier(hn::BitCast(kU8, hn::InterleaveUpper(kU16, first, second)));
      if constexpr (kPixelBytes == 3) right = OptimizationBarrier(hn::CombineShiftRightBytes<12>(kU8, right, left));
      const auto red_green = OptimizationBarrier(hn::InterleaveLower(kU8, left, right));
      const auto blue_alpha = OptimizationBarrier(hn::InterleaveUpper(kU8, left, right));
      if constexpr (kPixelBytes == 4) alphas = hn::And(alphas, blue_alpha);
      const auto factors = hn::LoadU(kI16, reinterpret_cast<const int16_t*>(weights + 4 * half));
      sums[0][half] = hn::WidenMulPairwiseAdd(kI32, hn::PromoteLowerTo(kI16, red_green), factors);
      sums[1][half] = hn::WidenMulPairwiseAdd(kI32, hn::PromoteUpperTo(kI16, red_green), factors);
      sums[2][half] = hn::WidenMulPairwiseAdd(kI32, hn::PromoteLowerTo(kI16, blue_alpha), factors);
    });
    Unroll<3>([&](size_t plane) {
      hn::StoreU(NarrowSums([&](size_t i) { return sums[plane][i]; }, 0), kI16, output + plane * length);
    });
  }
  return hn::ExtractLane(hn::BitCast(Tag<int64_t>(), alphas), 1) == -1;
}

// get_taps(offsets, i) returns the two taps of pixels i to i + 3 of a block, widened to 16 bits.
template <class GetTaps>
HWY_INLINE void InterpolateGray(const uint32_t* offsets, const WeightPair* weights, size_t length, int16_t* output,
                                GetTaps get_taps) {
  HWY_UNROLL(1)
  for (const int16_t* end = output + length; output != end; output += 16, offsets += 16, weights += 16) {
    offsets = HidePointer(offsets);
    weights = HidePointer(weights);
    output = HidePointer(output);
    const auto get_sums = [&](size_t i) {
      return hn::WidenMulPairwiseAdd(kI32, get_taps(offsets, 4 * i),
                                     hn::LoadU(kI16, reinterpret_cast<const int16_t*>(weights + 4 * i)));
    };
    Unroll<2>([&](size_t i) { hn::StoreU(NarrowSums(get_sums, 2 * i), kI16, output + 8 * i); });
  }
}

}  // namespace

bool GatherPixels(const uint8_t* row, size_t pixel_bytes, const uint32_t* offsets, size_t length, uint8_t* output) {
  assert(length % kBlockSize == 0);
  const uint8_t* end = output + length;
  if (pixel_bytes == 1) {
    const auto low_byte = SplatConstant<255>();
    HWY_UNROLL(1)
    for (; output != end; output += kVectorBytes, offsets += 16) {
      StoreNarrowed(output,
                    [&](size_t i) { return hn::And(hn::BitCast(kI32, GatherWords(row, offsets + 4 * i)), low_byte); });
    }
    return true;
  }
  auto all = hn::Set(kU8, 255);
  HWY_UNROLL(2)
  for (; output != end; output += kVectorBytes, offsets += 4) {
    const auto pixels = GatherWords(row, offsets);
    all = hn::And(all, pixels);
    hn::StoreU(pixels, kU8, output);
  }
  return AreOpaque(all);
}

bool InterpolateColorColumns(const uint8_t* row, size_t pixel_bytes, const uint32_t* offsets, const WeightPair* weights,
                             size_t length, int16_t* output) {
  assert(length % kBlockSize == 0 && (pixel_bytes == 3 || pixel_bytes == 4));
  return (pixel_bytes == 3 ? InterpolatePlanes<3> : InterpolatePlanes<4>)(row, offsets, weights, length, output);
}

void InterpolateGrayColumns(const uint8_t* row, const uint32_t* offsets, const uint32_t* shuffles,
                            const WeightPair* weights, size_t length, int16_t* output) {
  assert(length % kBlockSize == 0);
  if (shuffles) {
    InterpolateGray(offsets, weights, length, output, [&](const uint32_t* block_offsets, size_t i) {
      const uint32_t* block_shuffles = HidePointer(shuffles + (block_offsets - offsets));
      return ShuffleBytes(hn::LoadU(kU8, row + block_offsets[i]),
                          hn::BitCast(kI16, hn::LoadU(kU32, block_shuffles + i)));
    });
    return;
  }
  const auto indices = CreatePairIndices(0, 1, 4);
  InterpolateGray(offsets, weights, length, output, [&](const uint32_t* block_offsets, size_t i) {
    return ShuffleBytes(GatherWords(row, block_offsets + i), indices);
  });
}

bool CreateTapShuffles(const uint32_t* offsets, size_t length, uint32_t* shuffles) {
  const auto first_pair = SplatConstant<kZeroIndex << 8 | 1 << 16 | kZeroIndex << 24>();
  HWY_UNROLL(1)
  for (size_t i = 0; i < length; i += 4) {
    if (offsets[i + 3] - offsets[i] > kVectorBytes - 2) return false;
    const auto distances = hn::Sub(hn::LoadU(kU32, offsets + i), hn::Set(kU32, offsets[i]));
    hn::StoreU(hn::Add(hn::Or(distances, hn::ShiftLeft<16>(distances)), first_pair), kU32, shuffles + i);
  }
  return true;
}

void WidenRow(const uint8_t* row, size_t length, int16_t* output) {
  HWY_UNROLL(2)
  for (size_t i = 0; i < length; i += 8) {
    const auto values = hn::PromoteTo(kI16, hn::LoadU(hn::Full64<uint8_t>(), row + i));
    hn::StoreU(hn::ShiftLeft<kIntermediateBits>(values), kI16, output + i);
  }
}

void InterpolateRows(const int16_t* first, const int16_t* second, WeightPair weights, size_t length, uint8_t* output) {
  assert(length % kBlockSize == 0);
  const auto half = SplatConstant<int16_t{2}>();
  const uint8_t* end = output + length;
  if (weights.first == 1 << kLinearWeightBits && weights.second == 0) {
    HWY_UNROLL(1)
    for (; output != end; output += 16, first += 16) {
      first = HidePointer(first);
      StoreRoundedBytes(half, output,
                        [&](size_t i) { return hn::ShiftRight<16 - kLinearWeightBits>(hn::LoadU(kI16, first + i)); });
    }
    return;
  }
  // WebAssembly has no multiply-high. A dot product with the weights (w, 0) or (0, w) gives the 32-bit products of the
  // even or the odd lanes, and a 16-bit addition sums their high halves without a carry from the low ones.
  const auto broadcast = [](int32_t pair) { return OptimizationBarrier(hn::BitCast(kI16, hn::Set(kI32, pair))); };
  const auto first_even = broadcast(weights.first);
  const auto first_odd = broadcast(weights.first << 16);
  const auto second_even = broadcast(weights.second);
  const auto second_odd = broadcast(weights.second << 16);
  HWY_UNROLL(1)
  for (; output != end; output += 16, first += 16, second += 16) {
    first = HidePointer(first);
    second = HidePointer(second);
    StoreRoundedBytes(half, output, [&](size_t i) {
      const auto sum_products = [&](Vec<int16_t> first_weights, Vec<int16_t> second_weights) {
        return hn::Add(hn::BitCast(kI16, hn::WidenMulPairwiseAdd(kI32, hn::LoadU(kI16, first + i), first_weights)),
                       hn::BitCast(kI16, hn::WidenMulPairwiseAdd(kI32, hn::LoadU(kI16, second + i), second_weights)));
      };
      const auto even = hn::ShiftRight<16>(hn::BitCast(kU32, sum_products(first_even, second_even)));
      return hn::OddEven(sum_products(first_odd, second_odd), OptimizationBarrier(hn::BitCast(kI16, even)));
    });
  }
}

}  // namespace tensorlane::image
