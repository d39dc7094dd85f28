#include "ops/audio/kernels/downmix.h"

#include <algorithm>
#include <cassert>
#include <type_traits>

#include "simd/constants.h"
#include "simd/loops.h"
#include "simd/reduce.h"

namespace tensorlane::audio {
namespace {

// Scales and stores get_sums(i), the channel sums of frames i to i + 3.
template <size_t kVectorCount = 4, class GetSums>
HWY_INLINE void StoreScaledSums(size_t count, DownmixScaling scaling, float* mono, GetSums get_sums) {
  const auto bias = hn::Set(kF32, scaling.bias);
  const auto scale = hn::Set(kF32, scaling.scale);
  ForEachBlock<kVectorCount * kLanes<float>>(count, mono, [&](size_t i, float* block) {
    Unroll<kVectorCount>([&](size_t j) {
      hn::StoreU((get_sums(i + j * kLanes<float>) - bias) * scale, kF32, block + j * kLanes<float>);
    });
  });
}

// For any channel count. sum_channels(samples) adds the samples of one vector into four lanes.
template <class T, class SumChannels>
HWY_INLINE void DownmixFrames(const T* pcm, size_t frame_count, size_t channel_count, DownmixScaling scaling,
                              float* mono, SumChannels sum_channels) {
  const Tag<T> d;
  const size_t last_block = (channel_count - 1) / kLanes<T> * kLanes<T>;
  const auto last_mask = LoadPrefixMask<T>(channel_count - last_block);
  const auto sum_last_block = [&](const T* frame) {
    return sum_channels(hn::And(last_mask, hn::LoadU(d, frame + last_block)));
  };
  const auto reduce = [](auto get_sums) {
    using Sum = hn::TFromV<decltype(get_sums(0))>;
    const auto sums = ReduceEachVector<Sum>(get_sums, kAddOp);
    if constexpr (std::is_integral_v<Sum>) {
      return hn::ConvertTo(kF32, sums);
    } else {
      return sums;
    }
  };
  // The frames after the last are within kOverreadBytes only if they are short.
  if (last_block == 0) {
    return StoreScaledSums<2>(frame_count, scaling, mono, [&](size_t i) {
      return reduce([&](size_t j) { return sum_last_block(pcm + (i + j) * channel_count); });
    });
  }
  if (last_block == kLanes<T>) {
    return StoreScaledSums<1>(frame_count, scaling, mono, [&](size_t i) {
      return reduce([&](size_t j) {
        const T* frame = pcm + (i + j) * channel_count;
        return sum_last_block(frame) + sum_channels(hn::LoadU(d, frame));
      });
    });
  }
  StoreScaledSums<1>(frame_count, scaling, mono, [&](size_t i) {
    const T* frames[4];
    decltype(sum_last_block(pcm)) sums[4];
    Unroll<4>([&](size_t j) {
      frames[j] = pcm + std::min(i + j, frame_count - 1) * channel_count;
      sums[j] = sum_last_block(frames[j]);
    });
    HWY_UNROLL(1)
    for (size_t channel = 0; channel < last_block; channel += kLanes<T>) {
      Unroll<4>([&](size_t j) { sums[j] += sum_channels(hn::LoadU(d, frames[j] + channel)); });
    }
    return reduce([&](size_t j) { return sums[j]; });
  });
}

}  // namespace

void DownmixInterleaved(const float* pcm, size_t frame_count, size_t channel_count, DownmixScaling scaling,
                        float* mono) {
  if (channel_count == 1) {
    return StoreScaledSums(frame_count, scaling, mono, [&](size_t i) { return hn::LoadU(kF32, pcm + i); });
  }
  if (channel_count == 2) {
    return StoreScaledSums(frame_count, scaling, mono, [&](size_t i) {
      const auto low = hn::LoadU(kF32, pcm + 2 * i);
      const auto high = hn::LoadU(kF32, pcm + 2 * i + kLanes<float>);
      return hn::ConcatEven(kF32, high, low) + hn::ConcatOdd(kF32, high, low);
    });
  }
  DownmixFrames(pcm, frame_count, channel_count, scaling, mono, [](Vec<float> samples) { return samples; });
}

void DownmixInt16(const int16_t* pcm, size_t frame_count, size_t channel_count, float scale, float* mono) {
  assert(channel_count <= kMaxInt16ChannelCount);
  if (channel_count == 1) {
    return StoreScaledSums(frame_count, {0, scale}, mono,
                           [&](size_t i) { return hn::ConvertTo(kF32, LoadWidened(pcm + i)); });
  }
  const auto ones = SplatConstant<int16_t{1}>();
  const auto sum_pairs = [&](Vec<int16_t> samples) { return hn::WidenMulPairwiseAdd(kI32, samples, ones); };
  if (channel_count > 2) return DownmixFrames(pcm, frame_count, channel_count, {0, scale}, mono, sum_pairs);
  StoreScaledSums(frame_count, {0, scale}, mono,
                  [&](size_t i) { return hn::ConvertTo(kF32, sum_pairs(hn::LoadU(Tag<int16_t>(), pcm + 2 * i))); });
}

void DownmixPair(const float* first, const float* second, size_t count, DownmixScaling scaling, float* mono) {
  StoreScaledSums(count, scaling, mono,
                  [&](size_t i) { return hn::LoadU(kF32, first + i) + hn::LoadU(kF32, second + i); });
}

}  // namespace tensorlane::audio
