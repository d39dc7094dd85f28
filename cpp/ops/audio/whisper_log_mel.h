#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"
#include "ops/audio/table_cache.h"

namespace tensorlane::audio {

struct WhisperOptions {
  int32_t mel_count;
  int32_t seconds;
  int32_t sample_rate = 16000;
  int32_t fft_length = 400;
  int32_t hop_length = 160;
};

// Hugging Face's WhisperFeatureExtractor, as [mels, frames].
Status WhisperLogMel(const Source& samples, const WhisperOptions& options, TableCache cache, Sink y);

}  // namespace tensorlane::audio
