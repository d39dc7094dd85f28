#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::audio {

// The mean of the channels as float32, with integer PCM scaled to [-1, 1). `pcm` is uint8, int16, int32 or float, and
// either 1-D and interleaved or [channels, frames].
Status PcmToMono(const Source& pcm, std::optional<int32_t> channel_count, Sink y);

// The same for at least one 1-D tensor per channel, all of one dtype and length.
Status PcmChannelsToMono(std::span<const Source> channels, Sink y);

}  // namespace tensorlane::audio
