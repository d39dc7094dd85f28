#include "ops/image/kernels/color.h"

#include <cassert>

#include "ops/image/band.h"
#include "ops/image/kernels/bytes.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::image {

bool IsOpaque(const uint8_t* rgba, size_t width) {
  constexpr size_t kVectorCount = 8;
  if (width < 4) {
    uint8_t alpha = 255;
    for (size_t i = 0; i < width; ++i) alpha &= rgba[4 * i + 3];
    return alpha == 255;
  }
  // The last vector overlaps the others, so that no byte past the row is included.
  const uint8_t* last = rgba + 4 * width - kVectorBytes;
  auto all = hn::LoadU(kU8, last);
  HWY_UNROLL(1)
  for (size_t i = width / (4 * kVectorCount); i > 0; --i, rgba += kVectorCount * kVectorBytes) {
    all = hn::And(all, ReduceTree<kVectorCount>([&](size_t j) { return hn::LoadU(kU8, rgba + j * kVectorBytes); },
                                                [](auto a, auto b) { return hn::And(a, b); }));
  }
  HWY_UNROLL(1)
  for (; rgba < last; rgba += kVectorBytes) all = hn::And(all, hn::LoadU(kU8, rgba));
  return AreOpaque(all);
}

void BlendOverColor(const uint8_t* rgba, size_t width, uint32_t background, uint8_t* output) {
  const auto even_background = hn::BitCast(kU16, hn::Set(kU32, background & 0xFF00FF));
  const auto odd_background = hn::Set(kU16, static_cast<uint8_t>(background >> 8));
  const auto low_byte = SplatConstant<uint16_t{255}>();
  const auto half = SplatConstant<uint16_t{128}>();
  const auto even_bias = hn::MulAdd(even_background, low_byte, half);
  const auto odd_bias = hn::MulAdd(odd_background, low_byte, half);
  const auto alpha_indices = hn::BitCast(kU16, CreatePairIndices(3, 3, 4));
  HWY_UNROLL(2)
  for (size_t offset = 0; offset < 4 * width; offset += kVectorBytes) {
    const auto pixels = hn::BitCast(kU16, hn::LoadU(kU8, rgba + offset));
    const auto alpha = ShuffleBytes(hn::BitCast(kU8, pixels), alpha_indices);
    // With t = sum + 128, the high byte of t + (t >> 8) is sum / 255, rounded to nearest. The terms of t wrap,
    // but t does not.
    const auto blend = [&](Vec<uint16_t> foreground, Vec<uint16_t> backdrop, Vec<uint16_t> bias) {
      const auto sum = hn::MulAdd(hn::Sub(foreground, backdrop), alpha, bias);
      return hn::Add(sum, hn::ShiftRight<8>(sum));
    };
    const auto even = hn::ShiftRight<8>(blend(hn::And(pixels, low_byte), even_background, even_bias));
    const auto odd = hn::AndNot(low_byte, blend(hn::ShiftRight<8>(pixels), odd_background, odd_bias));
    hn::StoreU(hn::BitCast(kU8, hn::Or(even, odd)), kU8, output + offset);
  }
}

void ExpandGrayAlpha(const uint8_t* pixels, size_t width, uint8_t* rgba) {
  static constexpr uint8_t kIndices[] = {0, 0, 0, 1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 6, 6, 7};
  const auto indices = LoadConstant(kIndices);
  HWY_UNROLL(2)
  for (size_t i = 0; i < width; i += 4) {
    hn::StoreU(ShuffleBytes(hn::LoadU(kU8, pixels + 2 * i), indices), kU8, rgba + 4 * i);
  }
}

void ConvertToGray(const uint8_t* pixels, size_t width, size_t pixel_bytes, bool is_bgr, uint8_t* output) {
  assert((pixel_bytes == 3 && !is_bgr) || pixel_bytes == 4);
  // Green's weight does not fit int16, so half of it is applied twice.
  constexpr int32_t kHalfGreen = 38470 / 2;
  const auto half = SplatConstant<0x8000>();
  const auto convert = [&](size_t group_bytes, auto compute_sum) __attribute__((always_inline)) {
    HWY_UNROLL(1)
    for (size_t i = 0; i < width; i += kBlockSize, pixels += 4 * group_bytes) {
      pixels = HidePointer(pixels);
      StoreNarrowed(output + i, [&](size_t group) {
        return hn::ShiftRight<16>(hn::Add(compute_sum(hn::LoadU(kU8, pixels + group * group_bytes)), half));
      });
    }
  };
  const auto dot = [](auto pairs, Vec<int32_t> weights) {
    return hn::WidenMulPairwiseAdd(kI32, hn::BitCast(kI16, pairs), hn::BitCast(kI16, weights));
  };
  if (pixel_bytes == 4) {
    const auto outer_weights = is_bgr ? SplatConstant<7471 | 19595 << 16>() : SplatConstant<19595 | 7471 << 16>();
    const auto green_weights = SplatConstant<kHalfGreen>();
    const auto low_byte = SplatConstant<uint16_t{255}>();
    convert(16, [&](Vec<uint8_t> bytes) {
      const auto lanes = hn::BitCast(kU16, bytes);
      const auto green = dot(hn::ShiftRight<8>(lanes), green_weights);
      return hn::Add(OptimizationBarrier(hn::Add(dot(hn::And(lanes, low_byte), outer_weights), green)), green);
    });
    return;
  }
  const auto red_green_weights = SplatConstant<19595 | kHalfGreen << 16>();
  const auto blue_green_weights = SplatConstant<7471 | kHalfGreen << 16>();
  const auto red_green = CreatePairIndices(0, 1, 3);
  const auto blue_green = CreatePairIndices(2, 1, 3);
  convert(12, [&](Vec<uint8_t> bytes) {
    return hn::Add(dot(ShuffleBytes(bytes, red_green), red_green_weights),
                   dot(ShuffleBytes(bytes, blue_green), blue_green_weights));
  });
}

}  // namespace tensorlane::image
