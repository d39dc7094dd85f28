#pragma once

#include <cstdint>
#include <optional>

#include "core/sink.h"
#include "core/source.h"
#include "ops/audio/table_cache.h"

namespace tensorlane::audio {

struct IstftOptions {
  int32_t fft_length;
  int32_t hop_length;
  std::optional<int32_t> length;
  bool center;
};

// torch.istft of [bins, frames, 2] or [1, bins, frames, 2]. `window` is null for the periodic Hann window.
Status Istft(const Source& spectrum, const Source* window, const IstftOptions& options, TableCache cache, Sink y);

}  // namespace tensorlane::audio
