#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/audio/kernels/mel.h"
#include "ops/audio/window_function.h"
#include "primitives/fft/real_fft.h"

namespace tensorlane::audio {

// Kaldi spaces its filters as HTK does, but their slopes are linear in mels instead of hertz.
enum class MelScale { kSlaney, kHtk, kKaldi };

// kSlaney gives every filter an area of 1, and kNone a height of 1.
enum class MelNorm : int32_t { kNone, kSlaney };

// Everything that the tables depend on.
struct MelFilterbankConfig {
  size_t fft_length;
  size_t window_length;
  WindowFunction window;
  size_t mel_count;
  double sample_rate;
  double min_hertz;
  double max_hertz;
  MelScale scale;
  MelNorm norm;
};

// The FFT tables, window and filterbank of a configuration, for LoadTables.
class MelTables {
 public:
  explicit MelTables(const MelFilterbankConfig& config) : config_(config), fft_(config.fft_length) {}

  void AssignTables(TableLayout* layout);
  void BuildTables() const;

  const RealFft& fft() const { return fft_; }
  const float* window() const { return window_; }
  const MelFilterbank& filterbank() const { return filterbank_; }

 private:
  void BuildFilterbank() const;

  MelFilterbankConfig config_;
  RealFft fft_;
  float* window_ = nullptr;
  MelFilterbank filterbank_{};
};

}  // namespace tensorlane::audio
