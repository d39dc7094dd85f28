#pragma once

#include <cstddef>

#include "core/source.h"
#include "primitives/fft/real_fft.h"

namespace tensorlane::audio {

// The FFT tables and the periodic Hann window of one FFT length, for LoadTables.
class StftTables {
 public:
  explicit StftTables(size_t fft_length) : fft_(fft_length) {}

  void AssignTables(TableLayout* layout);
  void BuildTables() const;

  const RealFft& fft() const { return fft_; }

  // fft().length() weights: `window` centred among zeros or, if it is null, the Hann window.
  const float* LoadWindow(const Source* window) const;

  // The frames in a tile of the spectrum. Each row of a tile is one host copy, so tiles are large; and the count is an
  // odd multiple of 8, so that the rows map to different cache sets.
  size_t GetFramesPerTile() const;

 private:
  RealFft fft_;
  float* hann_window_ = nullptr;
};

}  // namespace tensorlane::audio
