#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"
#include "ops/audio/frame_reader.h"
#include "ops/audio/mel_tables.h"
#include "ops/audio/table_cache.h"

namespace tensorlane::audio {

struct MelSpectrogramOptions {
  double sample_rate;
  double min_hertz;
  double max_hertz;
  double power;
  double preemphasis;
  int32_t fft_length;
  int32_t hop_length;
  int32_t window_length;
  int32_t mel_count;
  CenterPadMode pad_mode;
  MelNorm norm;
  bool center;
  bool htk;
};

// librosa's melspectrogram, as [mels, frames]. `window`, if not null, replaces the Hann window.
Status MelSpectrogram(const Source& samples, const Source* window, const MelSpectrogramOptions& options,
                      TableCache cache, Sink y);

// The features of Hugging Face's ParakeetFeatureExtractor before normalization, as [frames, mels]: a symmetric Hann
// window, ln(energy + 2^-24), and no last frame.
Status ParakeetLogMel(const Source& samples, const MelSpectrogramOptions& options, TableCache cache, Sink y);

}  // namespace tensorlane::audio
