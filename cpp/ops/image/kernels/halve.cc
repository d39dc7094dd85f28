#include "ops/image/kernels/halve.h"

#include <algorithm>
#include <cassert>

#include "ops/image/kernels/bytes.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::image {
namespace {

template <size_t kPixelBytes>
constexpr size_t kOutputBytes = kPixelBytes == 1 ? 1 : 4;
// The output pixels in a vector.
template <size_t kPixelBytes>
constexpr size_t kBlockWidth = kVectorBytes / kOutputBytes<kPixelBytes>;

// A block of pairs of adjacent pixels, in the output's format.
struct PixelPairs {
  Vec<uint8_t> left;
  Vec<uint8_t> right;
};

template <size_t kPixelBytes>
HWY_INLINE PixelPairs LoadPixelPairs(const uint8_t* pixels) {
  static constexpr uint8_t kRgbIndices[] = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
  Vec<uint8_t> halves[2];
  Unroll<2>([&](size_t i) {
    halves[i] = hn::LoadU(kU8, pixels + i * kBlockWidth<kPixelBytes> * kPixelBytes);
    if constexpr (kPixelBytes == 3) halves[i] = ShuffleBytes(halves[i], LoadConstant(kRgbIndices));
  });
  if constexpr (kPixelBytes == 1) {
    const auto narrow = [&](auto select) {
      const auto get_half = [&](size_t i) {
        return OptimizationBarrier(hn::BitCast(kI16, select(hn::BitCast(kU16, halves[i]))));
      };
      return hn::OrderedDemote2To(kU8, get_half(0), get_half(1));
    };
    const auto low_byte = SplatConstant<uint16_t{255}>();
    return {narrow([&](auto pairs) { return hn::And(pairs, low_byte); }),
            narrow([](auto pairs) { return hn::ShiftRight<8>(pairs); })};
  } else {
    const auto lower = hn::BitCast(kU32, halves[0]);
    const auto upper = hn::BitCast(kU32, halves[1]);
    return {hn::BitCast(kU8, hn::ConcatEven(kU32, upper, lower)), hn::BitCast(kU8, hn::ConcatOdd(kU32, upper, lower))};
  }
}

// Stores compute(column) for blocks that cover `width` columns. The last block overlaps the others if there are any.
template <size_t kPixelBytes, class Compute>
HWY_INLINE void StoreBlocks(size_t width, uint8_t* output, Compute compute) {
  constexpr size_t kWidth = kBlockWidth<kPixelBytes>;
  const size_t last_column = std::max(width, kWidth) - kWidth;
  HWY_UNROLL(1)
  for (size_t next_column = 0; next_column < width; next_column += kWidth) {
    const size_t column = std::min(next_column, last_column);
    hn::StoreU(compute(column), kU8, output + kOutputBytes<kPixelBytes> * column);
  }
}

// Computes (a + 3 b + 3 c + d) / 8, rounded half up. Rounding averages give that or one more, and the sum modulo 256
// holds its lowest bit.
class TriangleFilter {
 public:
  HWY_INLINE Vec<uint8_t> Apply(Vec<uint8_t> a, Vec<uint8_t> b, Vec<uint8_t> c, Vec<uint8_t> d) const {
    const auto inner = hn::AverageRound(b, c);
    const auto estimate = hn::AverageRound(hn::AverageRound(hn::AverageRound(a, d), inner), inner);
    // The barriers keep the additions from becoming a byte shift or multiplication, which x86 lacks.
    const auto inner_sum = hn::Add(b, c);
    const auto doubled = OptimizationBarrier(hn::Add(inner_sum, OptimizationBarrier(inner_sum)));
    const auto sum = hn::Add(hn::Add(hn::Add(a, d), hn::Add(inner_sum, half_)), doubled);
    const auto low_bit = hn::BitCast(kU8, hn::ShiftRight<3>(hn::BitCast(kU16, sum)));
    return hn::Sub(estimate, hn::And(hn::Xor(estimate, low_bit), one_));
  }

 private:
  Vec<uint8_t> half_ = SplatConstant<uint8_t{4}>();
  Vec<uint8_t> one_ = SplatConstant<uint8_t{1}>();
};

template <size_t kPixelBytes>
HWY_NOINLINE bool AverageBlocks(const uint8_t* upper, const uint8_t* lower, size_t width, uint8_t* output) {
  const auto one = SplatConstant<uint8_t{1}>();
  auto all = SplatConstant<uint8_t{255}>();
  StoreBlocks<kPixelBytes>(width, output, [&](size_t column) {
    Vec<uint8_t> means[2];
    Vec<uint8_t> differences[2];
    Unroll<2>([&](size_t i) {
      const auto [left, right] =
          LoadPixelPairs<kPixelBytes>(HidePointer((i == 0 ? upper : lower) + 2 * column * kPixelBytes));
      if constexpr (kPixelBytes == 4) all = hn::And(all, hn::And(left, right));
      means[i] = hn::AverageRound(left, right);
      differences[i] = hn::Xor(left, right);
    });
    // The average of the averages is too large by 1 if it and one of them were rounded up.
    const auto excess = hn::And(hn::And(hn::Or(differences[0], differences[1]), hn::Xor(means[0], means[1])), one);
    return hn::Sub(hn::AverageRound(means[0], means[1]), excess);
  });
  return kPixelBytes != 4 || AreOpaque(all);
}

// Pillow's results at both edges: (3 a + 3 b + c) / 7, rounded, where a is the pixel at the edge. No sum is near a tie,
// so the rounding errors of Pillow's weights do not matter. Returns the two pixels in the first two lanes.
template <size_t kPixelBytes>
HWY_INLINE Vec<uint32_t> FilterEdges(const uint8_t* first, const uint8_t* last, Vec<uint8_t>& all) {
  const auto load = [&](size_t i) {
    const auto left = hn::BitCast(kU32, hn::LoadU(kU8, first + i * kPixelBytes));
    const auto right = hn::BitCast(kU32, hn::LoadU(kU8, last - i * kPixelBytes));
    const auto pixels = hn::BitCast(kU8, hn::InterleaveLower(kU32, left, right));
    all = hn::And(all, pixels);
    return hn::PromoteLowerTo(kI16, OptimizationBarrier(pixels));
  };
  const auto sum = hn::MulAdd(hn::Add(load(0), load(1)), SplatConstant<int16_t{3}>(), load(2));
  const auto mean = hn::MulFixedPoint15(sum, SplatConstant<int16_t{(1 << 15) / 7}>());
  return hn::BitCast(kU32, hn::OrderedDemote2To(kU8, mean, mean));
}

template <size_t kPixelBytes>
HWY_NOINLINE bool FilterRows(std::span<const uint8_t* const> rows, IndexRange columns, size_t resized_width,
                             uint8_t* output, size_t output_stride) {
  constexpr size_t kBytes = kOutputBytes<kPixelBytes>;
  const size_t left_count = columns.begin == 0 ? 1 : 0;
  const size_t right_count = columns.end == resized_width ? 1 : 0;
  const size_t interior_width = columns.size() - left_count - right_count;
  const bool is_short = interior_width < kBlockWidth<kPixelBytes>;
  const size_t last_offset = (GetHalvingWindow(columns, resized_width).size() - 1) * kPixelBytes;
  const TriangleFilter filter;
  auto all = SplatConstant<uint8_t{255}>();
  auto all_edges = all;
  HWY_UNROLL(1)
  for (const uint8_t* row : rows) {
    // Fewer pixels than a block might not fit the output after the left edge.
    uint8_t short_block[kVectorBytes];
    uint8_t* interior = output + kBytes * left_count;
    StoreBlocks<kPixelBytes>(interior_width, is_short ? short_block : interior, [&](size_t column) {
      const uint8_t* pixels = HidePointer(row + (left_count + 2 * column) * kPixelBytes);
      const auto [a, b] = LoadPixelPairs<kPixelBytes>(pixels);
      const auto [c, d] = LoadPixelPairs<kPixelBytes>(pixels + 2 * kPixelBytes);
      if constexpr (kPixelBytes == 4) all = hn::And(all, hn::And(a, b));
      return filter.Apply(a, b, c, d);
    });
    if (is_short) {
      HWY_UNROLL(1)
      for (size_t i = 0; i < kBytes * interior_width; i += kBytes)
        hwy::CopyBytes<kBytes>(short_block + i, interior + i);
    }
    // This also covers the alpha of the pixels that the blocks do not check.
    const auto edges = FilterEdges<kPixelBytes>(row, row + last_offset, all_edges);
    const uint32_t left = hn::GetLane(edges);
    const uint32_t right = hn::ExtractLane(edges, 1);
    if (left_count == 1) hwy::CopyBytes<kBytes>(&left, output);
    if (right_count == 1) hwy::CopyBytes<kBytes>(&right, interior + kBytes * interior_width);
    output += output_stride;
  }
  return kPixelBytes != 4 || AreOpaque(hn::And(all, hn::ConcatLowerLower(kU8, all_edges, all_edges)));
}

}  // namespace

bool AveragePixels(const uint8_t* upper, const uint8_t* lower, size_t pixel_bytes, size_t width, uint8_t* output) {
  assert(pixel_bytes == 1 || pixel_bytes == 3 || pixel_bytes == 4);
  if (pixel_bytes == 1) return AverageBlocks<1>(upper, lower, width, output);
  return (pixel_bytes == 3 ? AverageBlocks<3> : AverageBlocks<4>)(upper, lower, width, output);
}

bool HalveColumns(std::span<const uint8_t* const> rows, size_t pixel_bytes, IndexRange columns, size_t resized_width,
                  uint8_t* output, size_t output_stride) {
  assert((pixel_bytes == 1 || pixel_bytes == 3 || pixel_bytes == 4) && resized_width >= 2);
  if (pixel_bytes == 1) return FilterRows<1>(rows, columns, resized_width, output, output_stride);
  return (pixel_bytes == 3 ? FilterRows<3> : FilterRows<4>)(rows, columns, resized_width, output, output_stride);
}

void HalveRows(const uint8_t* rows, size_t row_bytes, uint8_t* output) {
  const TriangleFilter filter;
  HWY_UNROLL(1)
  for (size_t offset = 0; offset != row_bytes; offset += kVectorBytes) {
    const auto load = [&](size_t row) { return hn::LoadU(kU8, rows + row * row_bytes + offset); };
    hn::StoreU(filter.Apply(load(0), load(1), load(2), load(3)), kU8, output + offset);
  }
}

}  // namespace tensorlane::image
