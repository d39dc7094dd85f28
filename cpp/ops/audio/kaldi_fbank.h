#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"
#include "ops/audio/sample_reader.h"
#include "ops/audio/table_cache.h"
#include "ops/audio/window_function.h"

namespace tensorlane::audio {

struct KaldiFbankOptions {
  double sample_rate;
  double frame_length_ms;
  double frame_shift_ms;
  double min_hertz;
  double max_hertz;  // 0 or less counts from the Nyquist frequency
  double scale;
  int32_t mel_count;
  WindowFunction window;
  bool snip_edges;
};

// torchaudio.compliance.kaldi.fbank, as [frames, mels].
Status KaldiFbank(const Source& samples, const KaldiFbankOptions& options, TableCache cache, Sink y);

// `frame_count` frames of a stream's buffered samples. The first starts at `first_start`, and the signal is mirrored
// beyond its ends.
Status KaldiFbankRange(const Signal& signal, int64_t first_start, int32_t frame_count, const KaldiFbankOptions& options,
                       TableCache cache, Sink y);

struct AstOptions {
  double mean;
  double deviation;
  int32_t max_frame_count;
};

// Hugging Face's ASTFeatureExtractor: (fbank - mean) / deviation, after padding with zeros to [max_frame_count, mels].
// The samples have at most that many frames.
Status AstFbank(const Source& samples, const KaldiFbankOptions& options, const AstOptions& ast, TableCache cache,
                Sink y);

}  // namespace tensorlane::audio
