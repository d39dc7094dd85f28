#include "ops/image/kernels/normalize.h"

#include <cassert>
#include <cmath>

#include "ops/image/kernels/bytes.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::image {
namespace {

// Scaling a smaller slope could make its low part subnormal.
constexpr float kMinMaskedSlope = 0x1p-48F;

// How the bytes of a plane become 32-bit lanes. A shuffle suits every format, but takes V8 three instructions.
enum class Widening : uint8_t {
  kShuffle,
  kMask,    // one channel of 4-byte pixels: the byte stays where it is in its lane, and the slopes compensate
  kUnpack,  // consecutive bytes
};

template <size_t kChannelCount, class Out, bool kHasIntercept = true, Widening kWidening = Widening::kShuffle>
HWY_NOINLINE void ConvertRows(const NormalizeParams& params, const uint8_t* const* rows, size_t height, size_t width,
                              Out* output, size_t output_stride) {
  assert(params.channel_count == kChannelCount && height > 0);
  constexpr bool kIsMasked = kWidening == Widening::kMask;
  constexpr bool kIsFloat = std::is_same_v<Out, float>;
  constexpr size_t kVectorCount = kChannelCount == 3 ? 6 : 4;
  constexpr size_t kGroupCount = kVectorCount / kChannelCount;  // a group is four pixels
  const size_t group_bytes = kWidening == Widening::kShuffle ? 4 * params.pixel_bytes : (kIsMasked ? 16 : 4);
  const size_t count = width * kChannelCount;
  Vec<int32_t> selectors[kChannelCount];  // shuffle indices, or the mask
  Vec<float> coefficients[kCoefficientCount][kChannelCount];
  Unroll<kChannelCount>([&](size_t c) {
    // Each lane receives one byte, zero-extended.
    selectors[c] = hn::BitCast(
        kI32, hn::Or(hn::LoadU(kU32, params.byte_indices + 4 * c), SplatConstant<kZeroIndex * 0x01010100>()));
    Unroll<kCoefficientCount>([&](size_t i) { coefficients[i][c] = hn::LoadU(kF32, params.coefficients[i] + 4 * c); });
  });
  const uint32_t shift = 8 * params.byte_indices[0];
  if constexpr (kIsMasked) {
    selectors[0] = OptimizationBarrier(hn::Set(kI32, 255 << shift));
    const auto factor = hn::Set(kF32, 1 / static_cast<float>(1 << shift));
    coefficients[kHighSlope][0] = hn::Mul(coefficients[kHighSlope][0], factor);
    coefficients[kLowSlope][0] = hn::Mul(coefficients[kLowSlope][0], factor);
  }
  for (size_t row = 0; row < height; ++row, output += output_stride) {
    const uint8_t* pixels = rows[row];
    ForEachBlock<4 * kVectorCount>(count, output, (height - 1 - row) * output_stride + count, [&](size_t, Out* block) {
      pixels = HidePointer(pixels);
      Vec<uint8_t> groups[kGroupCount];
      Unroll<kGroupCount>([&](size_t i) { groups[i] = hn::LoadU(kU8, pixels + i * group_bytes); });
      pixels += kGroupCount * group_bytes;
      Vec<uint16_t> halves[2];
      if constexpr (kWidening == Widening::kUnpack) {
        halves[0] = OptimizationBarrier(hn::PromoteLowerTo(kU16, groups[0]));
        halves[1] = OptimizationBarrier(hn::PromoteUpperTo(kU16, groups[0]));
      }
      const auto widen = [&](size_t i) {
        if constexpr (kIsMasked) return hn::And(hn::BitCast(kI32, groups[i]), selectors[0]);
        if constexpr (kWidening == Widening::kUnpack) {
          const auto lanes = halves[i / 2];
          return OptimizationBarrier(i % 2 == 0 ? hn::PromoteLowerTo(kI32, lanes) : hn::PromoteUpperTo(kI32, lanes));
        }
        return ShuffleBytes(groups[i / kChannelCount], selectors[i % kChannelCount]);
      };
      if constexpr (kIsFloat) {
        Unroll<kVectorCount>([&](size_t i) {
          const size_t c = i % kChannelCount;
          const auto pixel = hn::ConvertTo(kF32, widen(i));
          auto high = hn::Mul(pixel, coefficients[kHighSlope][c]);
          auto low = hn::Mul(pixel, coefficients[kLowSlope][c]);
          if constexpr (kHasIntercept) {
            high = hn::Add(high, coefficients[kHighIntercept][c]);
            low = hn::Add(low, coefficients[kLowIntercept][c]);
          }
          hn::StoreU(hn::Add(high, low), kF32, block + 4 * i);
        });
      } else {
        StoreNarrowed(block, widen);
      }
    });
  }
}

// Writes three interleaved channels as bytes, with one shuffle per four pixels.
HWY_NOINLINE void CompactRows(const NormalizeParams& params, const uint8_t* const* rows, size_t height, size_t width,
                              uint8_t* output, size_t output_stride) {
  uint8_t index_bytes[kVectorBytes];
  StoreNarrowed(index_bytes,
                [&](size_t i) { return hn::BitCast(kI32, hn::LoadU(kU32, params.byte_indices + 4 * (i % 3))); });
  const auto indices = hn::LoadU(kU8, index_bytes);
  const size_t group_bytes = 4 * params.pixel_bytes;
  for (size_t row = 0; row < height; ++row, output += output_stride) {
    const uint8_t* pixels = rows[row];
    ForEachBlock<48>(3 * width, output, (height - 1 - row) * output_stride + 3 * width, [&](size_t, uint8_t* block) {
      const auto get_group = [&](size_t i) { return ShuffleBytes(hn::LoadU(kU8, pixels + i * group_bytes), indices); };
      // Each store overwrites the last four bytes of the previous one, and the last ends at the end of the block.
      Unroll<3>([&](size_t i) { hn::StoreU(get_group(i), kU8, block + 12 * i); });
      const auto last = get_group(3);
      hn::StoreU(hn::LowerHalf(last), hn::Full64<uint8_t>(), block + 36);
      const uint32_t last_word = hn::ExtractLane(hn::BitCast(kU32, last), 2);
      hwy::CopyBytes<4>(&last_word, block + 44);
      pixels += 4 * group_bytes;
    });
  }
}

}  // namespace

void NormalizePixels(const NormalizeParams& params, const uint8_t* const* rows, size_t height, size_t width,
                     float* output, size_t output_stride) {
  auto convert_rows = ConvertRows<1, float>;
  if (params.channel_count == 3) {
    convert_rows = params.has_intercept ? ConvertRows<3, float> : ConvertRows<3, float, false>;
  } else if (params.pixel_bytes == 1) {
    convert_rows = params.has_intercept ? ConvertRows<1, float, true, Widening::kUnpack>
                                        : ConvertRows<1, float, false, Widening::kUnpack>;
  } else if (params.pixel_bytes == 4 && std::abs(params.coefficients[kHighSlope][0]) >= kMinMaskedSlope) {
    convert_rows = params.has_intercept ? ConvertRows<1, float, true, Widening::kMask>
                                        : ConvertRows<1, float, false, Widening::kMask>;
  }
  convert_rows(params, rows, height, width, output, output_stride);
}

void ExtractChannels(const NormalizeParams& params, const uint8_t* const* rows, size_t height, size_t width,
                     uint8_t* output, size_t output_stride) {
  const size_t channel_count = params.channel_count;
  if (params.pixel_bytes == channel_count && params.byte_indices[0] == 0) {
    for (size_t row = 0; row < height; ++row) {
      CopyRows(output + row * output_stride, 0, rows[row], 0, width * channel_count, 1);
    }
  } else if (channel_count == 1) {
    ConvertRows<1, uint8_t>(params, rows, height, width, output, output_stride);
  } else {
    CompactRows(params, rows, height, width, output, output_stride);
  }
}

}  // namespace tensorlane::image
