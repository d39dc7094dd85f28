#include "ops/image/kernels/rgba.h"

#include <cassert>

#include "ops/image/band.h"
#include "ops/image/kernels/bytes.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::image {

void InterleavePlanes(const uint8_t* planes, size_t plane_stride, size_t count, uint8_t* rgba) {
  const auto opaque = SplatConstant<uint8_t{255}>();
  ForEachBlock<4 * kBlockSize>(4 * count, rgba, [&](size_t, uint8_t* block) {
    const auto red = hn::LoadU(kU8, planes);
    const auto green = hn::LoadU(kU8, planes + plane_stride);
    const auto blue = hn::LoadU(kU8, planes + 2 * plane_stride);
    planes += kBlockSize;
    Unroll<2>([&](size_t half) {
      const auto zip = [&](Vec<uint8_t> a, Vec<uint8_t> b) {
        return OptimizationBarrier(half == 0 ? hn::ZipLower(kU16, a, b) : hn::ZipUpper(kU16, a, b));
      };
      const auto red_green = zip(red, green);
      const auto blue_alpha = zip(blue, opaque);
      hn::StoreU(hn::BitCast(kU8, hn::InterleaveLower(kU16, red_green, blue_alpha)), kU8, block + 32 * half);
      hn::StoreU(hn::BitCast(kU8, hn::InterleaveUpper(kU16, red_green, blue_alpha)), kU8, block + 32 * half + 16);
    });
  });
}

void ExpandToRgba(const uint8_t* pixels, size_t pixel_bytes, bool is_bgr, const uint8_t* alphas, size_t count,
                  uint8_t* rgba) {
  assert(pixel_bytes >= 1 && pixel_bytes <= 4);
  const uint32_t color_order = is_bgr ? 0x000102 : 0x020100;
  const uint32_t first_pixel = kZeroIndex << 24 | (pixel_bytes < 3 ? 0 : color_order);
  const auto indices =
      hn::Add(hn::Mul(hn::Iota(kU32, 0), hn::Set(kU32, pixel_bytes * 0x010101)), hn::Set(kU32, first_pixel));
  const auto opaque = SplatConstant<uint8_t{255}>();
  ForEachBlock<4 * kBlockSize>(4 * count, rgba, [&](size_t offset, uint8_t* block) {
    // Interleaving with zeros twice moves each alpha to the high byte of a lane.
    const auto zip = [](auto d, auto lanes, size_t half) {
      const auto zeros = hn::Zero(d);
      return OptimizationBarrier(half == 0 ? hn::InterleaveLower(d, zeros, lanes)
                                           : hn::InterleaveUpper(d, zeros, lanes));
    };
    const auto alpha_bytes = alphas ? hn::LoadU(kU8, alphas + offset / 4) : opaque;
    Unroll<2>([&](size_t half) {
      const auto alpha_pairs = hn::BitCast(kU16, zip(kU8, alpha_bytes, half));
      Unroll<2>([&](size_t j) {
        const size_t i = 2 * half + j;
        const auto colors = hn::BitCast(kU8, ShuffleBytes(hn::LoadU(kU8, pixels + 4 * i * pixel_bytes), indices));
        hn::StoreU(hn::Or(colors, hn::BitCast(kU8, zip(kU16, alpha_pairs, j))), kU8, block + i * kVectorBytes);
      });
    });
    pixels += kBlockSize * pixel_bytes;
  });
}

void LookUpColors(const uint8_t* levels, size_t count, const uint32_t* colors, uint8_t* rgba) {
  ForEachBlock<4 * kBlockSize>(4 * count, rgba, [&](size_t, uint8_t* block) {
    // Most blocks of a class map have one class, and need one lookup. Each check covers nine levels.
    const auto is_uniform_from = [&](size_t first) {
      uint64_t words[2];
      Unroll<2>([&](size_t i) { hwy::CopyBytes<sizeof(uint64_t)>(levels + first + i, &words[i]); });
      return words[0] == words[1];
    };
    levels = HidePointer(levels);
    if (HWY_UNLIKELY(is_uniform_from(0)) && is_uniform_from(kBlockSize - 9)) {
      const auto pixels = hn::BitCast(kU8, hn::Set(kU32, colors[levels[0]]));
      Unroll<4>([&](size_t i) { hn::StoreU(pixels, kU8, block + i * kVectorBytes); });
    } else {
      Unroll<4>([&](size_t i) {
        const auto look_up = [&](size_t j) { return colors[levels[4 * i + j]]; };
        const auto pixels = hn::Dup128VecFromValues(kU32, look_up(0), look_up(1), look_up(2), look_up(3));
        hn::StoreU(hn::BitCast(kU8, pixels), kU8, block + i * kVectorBytes);
      });
    }
    levels += kBlockSize;
  });
}

}  // namespace tensorlane::image
