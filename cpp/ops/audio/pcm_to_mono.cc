#include "ops/audio/pcm_to_mono.h"

#include <algorithm>
#include <cassert>

#include "core/tiles.h"
#include "core/validation.h"
#include "ops/audio/kernels/downmix.h"

namespace tensorlane::audio {
namespace {

// Small enough that a tile of each channel and of the result stay in the L1 cache.
constexpr size_t kTileLength = kTileBytes / sizeof(float) / 2;

DownmixScaling GetScaling(DType dtype, size_t channel_count) {
  const auto count = static_cast<float>(channel_count);
  switch (dtype) {
    case DType::kUint8: return {128 * count, 0x1p-7F / count};
    case DType::kInt16: return {0, 0x1p-15F / count};
    case DType::kInt32: return {0, 0x1p-31F / count};
    default: return {0, 1 / count};
  }
}

Status WriteInterleavedMean(const Source& pcm, size_t channel_count, Sink y) {
  const size_t frame_count = pcm.count() / channel_count;
  TL_TRY(y.Open(DType::kFloat32, {static_cast<int64_t>(frame_count)}));
  if (channel_count == 1 && pcm.dtype() == DType::kFloat32) {
    y.CopyFrom(0, pcm, 0, frame_count);
    return {};
  }
  const DownmixScaling scaling = GetScaling(pcm.dtype(), channel_count);
  const bool is_int16_path = pcm.dtype() == DType::kInt16 && channel_count <= kMaxInt16ChannelCount;
  const size_t frames_per_tile = std::min(frame_count, CeilDiv(2 * kTileLength, channel_count));
  const TileReader reader(pcm, is_int16_path ? DType::kInt16 : DType::kFloat32, frames_per_tile * channel_count);
  Writer<float> writer(y, frames_per_tile);
  ForEachTile(frame_count, frames_per_tile, [&](size_t first, size_t count) {
    const void* frames = reader.Read(first * channel_count, count * channel_count);
    if (is_int16_path) {
      DownmixInt16(static_cast<const int16_t*>(frames), count, channel_count, scaling.scale, writer.Begin(first));
    } else {
      DownmixInterleaved(static_cast<const float*>(frames), count, channel_count, scaling, writer.Begin(first));
    }
    writer.Commit(count);
  });
  return {};
}

// `sources` has one tensor per channel, or one tensor whose rows are the channels.
Status WritePlanarMean(std::span<const Source> sources, size_t channel_count, size_t frame_count, Sink y) {
  if (channel_count == 1) return WriteInterleavedMean(sources[0], 1, y);
  TL_TRY(y.Open(DType::kFloat32, {static_cast<int64_t>(frame_count)}));
  const DownmixScaling scaling = GetScaling(sources[0].dtype(), channel_count);
  Writer<float> writer(y, std::min(frame_count, kTileLength));
  ForEachTile(frame_count, kTileLength, [&](size_t first, size_t count) {
    const auto read_channel = [&](size_t channel) {
      const bool is_row = sources.size() == 1;
      return Reader<float>(sources[is_row ? 0 : channel], count)
          .Read(first + (is_row ? channel * frame_count : 0), count);
    };
    const ScratchScope tile_scope;
    float* const mono = writer.Begin(first);
    const float* sums = read_channel(0);
    for (size_t channel = 1; channel < channel_count; ++channel, sums = mono) {
      const ScratchScope channel_scope;
      DownmixPair(sums, read_channel(channel), count, channel + 1 == channel_count ? scaling : DownmixScaling{0, 1},
                  mono);
    }
    writer.Commit(count);
  });
  return {};
}

}  // namespace

Status PcmToMono(const Source& pcm, std::optional<int32_t> channel_count, Sink y) {
  const Dims& shape = pcm.shape();
  TL_TRY(RequireAtLeast("channelCount", channel_count.value_or(1), 1));
  if (shape.size() == 1) {
    const int32_t count = channel_count.value_or(1);
    TL_REQUIRE(shape[0] % count == 0, "pcm must have a length that is a multiple of channelCount, {}, received {}",
               count, shape[0]);
    return WriteInterleavedMean(pcm, count, y);
  }
  TL_REQUIRE(shape.size() == 2 && shape[0] > 0,
             "pcm must be 1-D and interleaved, or [channels, L] with at least one channel, received shape {}", shape);
  TL_REQUIRE(!channel_count || *channel_count == shape[0],
             "channelCount must be absent or equal to the number of channels in pcm, {}, received {}", shape[0],
             *channel_count);
  return WritePlanarMean({&pcm, 1}, shape[0], shape[1], y);
}

Status PcmChannelsToMono(std::span<const Source> channels, Sink y) {
  assert(!channels.empty());
  return WritePlanarMean(channels, channels.size(), channels[0].count(), y);
}

}  // namespace tensorlane::audio
