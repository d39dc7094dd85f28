#include "ops/geometry/kernels/warp.h"

#include <algorithm>
#include <cassert>

#include "core/scratch.h"
#include "primitives/interpolation/cubic_weights.h"
#include "simd/constants.h"
#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::geometry {
namespace {

constexpr Tag<uint8_t> kU8;
constexpr Tag<int16_t> kI16;
constexpr Tag<uint16_t> kU16;

// Pixels of one row that pass through all stages together, so that their taps stay in the L1 cache.
constexpr size_t kChunkPixels = 128;
constexpr int kWeightBits = kCubicWeightBits;
constexpr int32_t kWeightOne = 1 << kWeightBits;
constexpr int32_t kPositionOne = 1 << kPositionFractionBits;

// The sampling parameters of four consecutive pixels, one per lane.
struct alignas(kVectorBytes) TapGroup {
  int32_t offset_bytes[4];
  // Pairs of int16 weights. Linear: the left two taps, then the right two. Cubic: columns 0 and 2, columns 1 and 3,
  // rows 0 and 2, and rows 1 and 3.
  int32_t weight_pairs[4][4];
};

// Calls visit(group) for each of `group_count` groups.
template <class Visit>
HWY_INLINE void ForEachGroup(TapGroup* groups, size_t group_count, Visit visit) {
  HWY_UNROLL(1)
  for (const TapGroup* end = groups + group_count; groups != end; ++groups) {
    groups = HidePointer(groups);
    visit(*groups);
  }
}

// Converts four pixels of 4 bytes each, in the image's channel order, to the result's layout.
struct alignas(kVectorBytes) OutputFormat {
  uint8_t opaque_alpha[kVectorBytes];  // 255 in the fourth byte of RGBX and BGRX pixels
  uint8_t shuffle[kVectorBytes];
};

OutputFormat CreateOutputFormat(const ImageLayout& layout) {
  static constexpr uint8_t kShuffles[][kVectorBytes] = {{0, 1, 4, 5, 8, 9, 12, 13},
                                                        {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14},
                                                        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                                        {2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15}};
  OutputFormat format;
  hn::Store(hn::BitCast(kU8, hn::Set(kU32, layout.has_alpha ? 0 : 0xFF000000)), kU8, format.opaque_alpha);
  hn::Store(hn::LoadU(kU8, kShuffles[layout.is_bgr ? 3 : std::max(layout.channel_count - 2, 0)]), kU8, format.shuffle);
  return format;
}

struct Sampler {
  OutputFormat format;
  PixelView source;
};

// Converts positions to taps in a footprint. Each array has an entry per axis.
struct TapMapping {
  // Added to a position, to make its integer part the index of the first tap.
  int32_t translations[2];
  int32_t minima[2];
  int32_t maxima[2];
  int32_t strides_bytes[2];
};

// The low 16 bits of each lane of `low` and of `high`, side by side.
HWY_INLINE Vec<int32_t> PackPair(Vec<int32_t> low, Vec<int32_t> high) {
  return hn::BitCast(kI32, hn::OddEven(hn::BitCast(kI16, hn::ShiftLeft<16>(high)), hn::BitCast(kI16, low)));
}

// Fills the offsets and weights of `groups`.
template <WarpFilter kFilter>
HWY_NOINLINE void ComputeTaps(const PositionGroup* positions, const TapMapping& mapping, TapGroup* groups,
                              size_t group_count) {
  Vec<int32_t> translations[2];
  Vec<int32_t> minima[2];
  Vec<int32_t> maxima[2];
  Vec<int32_t> strides[2];
  Unroll<2>([&](size_t axis) {
    translations[axis] = hn::Set(kI32, mapping.translations[axis]);
    minima[axis] = hn::Set(kI32, mapping.minima[axis]);
    maxima[axis] = hn::Set(kI32, mapping.maxima[axis]);
    strides[axis] = hn::Set(kI32, mapping.strides_bytes[axis]);
  });
  const auto fraction_mask = SplatConstant<kPositionOne - 1>();
  const auto one = SplatConstant<kWeightOne>();
  ForEachGroup(groups, group_count, [&](TapGroup& taps) __attribute__((always_inline)) {
    const auto load = [&](const int32_t* coordinates, size_t axis) {
      return hn::Min(hn::Max(hn::Add(hn::Load(kI32, coordinates), translations[axis]), minima[axis]), maxima[axis]);
    };
    positions = HidePointer(positions);
    const auto x = load(positions->x, 0);
    const auto y = load(positions->y, 1);
    ++positions;
    hn::Store(hn::Add(hn::Mul(hn::ShiftRight<kPositionFractionBits>(y), strides[1]),
                      hn::Mul(hn::ShiftRight<kPositionFractionBits>(x), strides[0])),
              kI32, taps.offset_bytes);
    const auto x_fraction = hn::And(x, fraction_mask);
    const auto y_fraction = hn::And(y, fraction_mask);
    if constexpr (kFilter == WarpFilter::kLinear) {
      const auto product = hn::WidenMulPairwiseAdd(kI32, hn::BitCast(kI16, x_fraction), hn::BitCast(kI16, y_fraction));
      const auto lower_right = hn::ShiftRight<2 * kPositionFractionBits - kWeightBits>(product);
      const auto right = hn::ShiftLeft<kWeightBits - kPositionFractionBits>(x_fraction);
      const auto lower_left = hn::Sub(hn::ShiftLeft<kWeightBits - kPositionFractionBits>(y_fraction), lower_right);
      hn::Store(PackPair(hn::Sub(hn::Sub(one, right), lower_left), lower_left), kI32, taps.weight_pairs[0]);
      hn::Store(PackPair(hn::Sub(right, lower_right), lower_right), kI32, taps.weight_pairs[1]);
    } else {
      const auto fractions =
          hn::OrderedDemote2To(kI16, OptimizationBarrier(x_fraction), OptimizationBarrier(y_fraction));
      const auto weights = ComputeFixedCubicWeights(hn::ShiftLeft<kWeightBits - kPositionFractionBits>(fractions));
      Unroll<2>([&](size_t i) {
        hn::Store(hn::ZipLower(kI32, weights[i], weights[i + 2]), kI32, taps.weight_pairs[i]);
        hn::Store(hn::ZipUpper(kI32, weights[i], weights[i + 2]), kI32, taps.weight_pairs[2 + i]);
      });
    }
  });
}

// In each 32-bit lane, the dot product of two pairs of int16.
template <class Values>
HWY_INLINE Vec<int32_t> DotPairs(Values values, Vec<int32_t> weights) {
  return hn::WidenMulPairwiseAdd(kI32, hn::BitCast(kI16, values), hn::BitCast(kI16, weights));
}

// The number of fractional bits in the weighted sum of all taps.
template <WarpFilter kFilter>
constexpr int kSumBits = kFilter == WarpFilter::kLinear ? kWeightBits : 2 * kWeightBits - 8;

// The weighted sum of sum_row(0) to sum_row(3), each of which first loses 8 fractional bits to fit int16.
template <class SumRow>
HWY_INLINE Vec<int32_t> SumCubicRows(Vec<int32_t> even_weights, Vec<int32_t> odd_weights, SumRow sum_row) {
  const auto pair_rows = [&](size_t row) __attribute__((always_inline)) {
    const auto low = hn::BitCast(kI16, hn::ShiftRight<8>(sum_row(row)));
    return hn::OddEven(hn::BitCast(kI16, hn::ShiftLeft<8>(sum_row(row + 2))), low);
  };
  const auto even_sum = DotPairs(pair_rows(0), even_weights);
  return hn::Add(even_sum, DotPairs(pair_rows(1), odd_weights));
}

// For each channel, the weighted sum of four pixels: those at `a` and `b`, and those to the right of them.
template <size_t kChannelCount>
HWY_INLINE Vec<int32_t> SumFourTaps(const uint8_t* a, const uint8_t* b, Vec<int32_t> weights,
                                    Vec<int32_t> right_weights) {
  const auto load = [](const uint8_t* bytes) {
    return OptimizationBarrier(hn::PromoteTo(kI16, hn::LoadU(hn::Full64<uint8_t>(), bytes)));
  };
  const auto a_channels = load(a);
  const auto b_channels = load(b);
  const auto right_pairs = kChannelCount == 4
                               ? hn::InterleaveUpper(kI16, a_channels, b_channels)
                               : hn::InterleaveLower(kI16, load(a + kChannelCount), load(b + kChannelCount));
  return hn::Add(DotPairs(hn::InterleaveLower(kI16, a_channels, b_channels), weights),
                 DotPairs(right_pairs, right_weights));
}

// One pixel per vector, one channel per lane. Writes up to 16 bytes past the last pixel.
template <WarpFilter kFilter, size_t kChannelCount>
HWY_NOINLINE void SampleInterleaved(const Sampler& sampler, TapGroup* groups, size_t group_count, uint8_t* output) {
  const PixelView source = sampler.source;
  const OutputFormat& format = sampler.format;
  const auto half = SplatConstant<int32_t{1} << (kSumBits<kFilter> - 1)>();
  const auto opaque_alpha = hn::Load(kU8, format.opaque_alpha);
  const auto shuffle = hn::Load(kU8, format.shuffle);
  const auto sample_pixel = [&](const TapGroup& taps, size_t lane) __attribute__((always_inline)) {
    const auto get_weights = [&](size_t index) { return hn::Set(kI32, taps.weight_pairs[index][lane]); };
    const uint8_t* pixel = source.pixels + taps.offset_bytes[lane];
    const auto weights = get_weights(0);
    const auto right_weights = get_weights(1);
    Vec<int32_t> sum;
    if constexpr (kFilter == WarpFilter::kLinear) {
      sum = SumFourTaps<kChannelCount>(pixel, pixel + source.stride_bytes, weights, right_weights);
    } else {
      sum = SumCubicRows(get_weights(2), get_weights(3), [&](size_t row) __attribute__((always_inline)) {
        const uint8_t* first = pixel + row * source.stride_bytes;
        return SumFourTaps<kChannelCount>(first, first + 2 * kChannelCount, weights, right_weights);
      });
    }
    return hn::ShiftRight<kSumBits<kFilter>>(hn::Add(sum, half));
  };
  ForEachGroup(groups, group_count, [&](const TapGroup& taps) __attribute__((always_inline)) {
    const auto low = hn::OrderedDemote2To(kI16, sample_pixel(taps, 0), sample_pixel(taps, 1));
    // V8 does not move loads above this store. Otherwise it starts all four cubic pixels at once, and spills.
    if constexpr (kFilter == WarpFilter::kCubic) hn::StoreU(hn::BitCast(kU8, low), kU8, output);
    const auto high = hn::OrderedDemote2To(kI16, sample_pixel(taps, 2), sample_pixel(taps, 3));
    const auto pixels = hn::Or(hn::OrderedDemote2To(kU8, low, high), opaque_alpha);
    hn::StoreU(hn::TableLookupBytes(pixels, shuffle), kU8, output);
    output += 4 * kChannelCount;
  });
}

// The four bytes at each of four offsets, in one lane each.
HWY_INLINE Vec<int32_t> GatherWords(const uint8_t* base, const int32_t (&offsets)[4]) {
  int32_t words[4];
  Unroll<4>([&](size_t lane) { __builtin_memcpy(&words[lane], base + offsets[lane], sizeof(int32_t)); });
  return hn::Dup128VecFromValues(kI32, words[0], words[1], words[2], words[3]);
}

// One pixel per lane. Writes up to 16 bytes past the last pixel.
template <WarpFilter kFilter>
HWY_NOINLINE void SampleGray(const Sampler& sampler, TapGroup* groups, size_t group_count, uint8_t* output) {
  const PixelView source = sampler.source;
  const auto even_bytes = SplatConstant<uint16_t{255}>();
  const auto half = SplatConstant<int32_t{1} << (kSumBits<kFilter> - 1)>();
  ForEachGroup(groups, group_count, [&](TapGroup& taps) __attribute__((always_inline)) {
    // The weighted sum of the four bytes of each lane.
    const auto sum_taps = [&](Vec<int32_t> words) __attribute__((always_inline)) {
      const auto bytes = hn::BitCast(kU16, words);
      return hn::Add(DotPairs(hn::And(bytes, even_bytes), hn::Load(kI32, taps.weight_pairs[0])),
                     DotPairs(hn::ShiftRight<8>(bytes), hn::Load(kI32, taps.weight_pairs[1])));
    };
    const auto gather_row = [&](size_t row) {
      return GatherWords(source.pixels + row * source.stride_bytes, taps.offset_bytes);
    };
    Vec<int32_t> sum;
    if constexpr (kFilter == WarpFilter::kLinear) {
      sum = sum_taps(PackPair(gather_row(0), gather_row(1)));
    } else {
      sum = SumCubicRows(hn::Load(kI32, taps.weight_pairs[2]), hn::Load(kI32, taps.weight_pairs[3]),
                         [&](size_t row) __attribute__((always_inline)) { return sum_taps(gather_row(row)); });
    }
    const auto values = hn::ShiftRight<kSumBits<kFilter>>(hn::Add(sum, half));
    const auto narrowed = hn::OrderedDemote2To(kI16, values, values);
    hn::StoreU(hn::OrderedDemote2To(kU8, narrowed, narrowed), kU8, output);
    output += 4;
  });
}

template <WarpFilter kFilter>
auto GetSampleKernel(int32_t channel_count) {
  if (channel_count <= 2) return channel_count == 1 ? SampleGray<kFilter> : SampleInterleaved<kFilter, 2>;
  return channel_count == 3 ? SampleInterleaved<kFilter, 3> : SampleInterleaved<kFilter, 4>;
}

// Adds modulo 2^32.
int32_t AddWrapping(int32_t a, int32_t b) { return static_cast<int32_t>(static_cast<uint32_t>(a) + b); }

TapMapping CreateTapMapping(const Footprint& footprint, int leading_tap_count, size_t pixel_bytes,
                            size_t stride_bytes) {
  const int32_t x = ConvertToFixed(-static_cast<double>(footprint.box.x.begin + leading_tap_count));
  const int32_t y = ConvertToFixed(-static_cast<double>(footprint.box.y.begin + leading_tap_count));
  const auto& [low, high, box] = footprint;
  return {{x, y},
          {AddWrapping(ConvertToFixed(low.x), x), AddWrapping(ConvertToFixed(low.y), y)},
          {AddWrapping(ConvertToFixed(high.x), x), AddWrapping(ConvertToFixed(high.y), y)},
          {static_cast<int32_t>(pixel_bytes), static_cast<int32_t>(stride_bytes)}};
}

}  // namespace

void WarpTile(const WarpKernelParams& params, const PixelBox& tile, const Footprint& footprint, PixelView source,
              uint8_t* destination, size_t destination_stride_bytes, const uint8_t* destination_end) {
  assert(footprint.box.x.size() <= kMaxPositionExtent && footprint.box.y.size() <= kMaxPositionExtent);
  const Homography& map = params.result_to_image;
  const bool is_cubic = params.filter == WarpFilter::kCubic;
  const int32_t channel_count = params.layout.channel_count;
  const auto compute_taps = is_cubic ? ComputeTaps<WarpFilter::kCubic> : ComputeTaps<WarpFilter::kLinear>;
  const auto sample = is_cubic ? GetSampleKernel<WarpFilter::kCubic>(channel_count)
                               : GetSampleKernel<WarpFilter::kLinear>(channel_count);
  const Sampler sampler{CreateOutputFormat(params.layout), source};
  const TapMapping tile_mapping = CreateTapMapping(footprint, is_cubic ? 1 : 0, channel_count, source.stride_bytes);
  const size_t width = tile.x.size();
  const auto first_column = static_cast<double>(tile.x.begin);
  auto* row_positions = Allocate<PositionGroup>(CeilDiv<size_t>(width, 4));
  if (params.position_mode == PositionMode::kAffine) {
    ComputePositions(map, {first_column, 0}, CeilDiv<size_t>(width, 4), row_positions);
  }
  TapMapping mapping = tile_mapping;
  TapGroup groups[kChunkPixels / 4];
  uint8_t chunk_buffer[4 * kChunkPixels + kVectorBytes];
  for (int64_t y = tile.y.begin; y < tile.y.end; ++y, destination += destination_stride_bytes) {
    const Point first_pixel{first_column, static_cast<double>(y)};
    if (params.position_mode == PositionMode::kAffine) {
      Unroll<2>([&](size_t axis) {
        const int32_t row_term = ConvertToFixed(map.m[axis][1] * first_pixel.y);
        mapping.translations[axis] = AddWrapping(tile_mapping.translations[axis], row_term);
      });
    } else if (params.position_mode == PositionMode::kProjective) {
      ComputePositions(map, first_pixel, CeilDiv<size_t>(width, 4), row_positions);
    } else {
      ComputeClampedPositions(map, first_pixel, footprint.min_position, footprint.max_position,
                              CeilDiv<size_t>(width, 4), row_positions);
    }
    // The kernels write past the row. Restoring those bytes costs less than copying the last chunk from a buffer.
    uint8_t* row_end = destination + width * channel_count;
    const bool can_overrun = destination_end - row_end >= static_cast<ptrdiff_t>(kVectorBytes);
    const auto following_bytes = can_overrun ? hn::LoadU(kU8, row_end) : hn::Zero(kU8);
    for (size_t x = 0; x < width; x += kChunkPixels) {
      const size_t count = std::min(kChunkPixels, width - x);
      const size_t group_count = CeilDiv<size_t>(count, 4);
      compute_taps(row_positions + x / 4, mapping, groups, group_count);
      uint8_t* output = destination + x * channel_count;
      sample(sampler, groups, group_count, can_overrun ? output : chunk_buffer);
      if (!can_overrun) CopyRows(output, 0, chunk_buffer, 0, count * channel_count, 1);
    }
    if (can_overrun) hn::StoreU(following_bytes, kU8, row_end);
  }
}

}  // namespace tensorlane::geometry
