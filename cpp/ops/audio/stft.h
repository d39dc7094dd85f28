#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"
#include "ops/audio/frame_reader.h"
#include "ops/audio/table_cache.h"

namespace tensorlane::audio {

struct StftOptions {
  int32_t fft_length;
  int32_t hop_length;
  CenterPadMode pad_mode;
  bool center;
};

// torch.stft, as [bins, frames, 2]. `window` is null for the periodic Hann window.
Status Stft(const Source& samples, const Source* window, const StftOptions& options, TableCache cache, Sink y);

}  // namespace tensorlane::audio
