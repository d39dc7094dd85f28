#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::audio {

// Maps the sum of a frame's channels to its sample: (sum - bias) * scale.
struct DownmixScaling {
  float bias;
  float scale;
};

// For `frame_count` frames of interleaved channels.
void DownmixInterleaved(const float* pcm, size_t frame_count, size_t channel_count, DownmixScaling scaling,
                        float* mono);

// The sum of this many int16 samples fits in int32.
constexpr size_t kMaxInt16ChannelCount = 1 << 16;

// The same for int16, which has no bias.
void DownmixInt16(const int16_t* pcm, size_t frame_count, size_t channel_count, float scale, float* mono);

// For two planar channels. `mono` may be `first`.
void DownmixPair(const float* first, const float* second, size_t count, DownmixScaling scaling, float* mono);

}  // namespace tensorlane::audio
