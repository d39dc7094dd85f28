#include "ops/audio/stft_tables.h"

#include "core/copy.h"
#include "core/tiles.h"
#include "core/zeros.h"
#include "ops/audio/window_function.h"

namespace tensorlane::audio {

void StftTables::AssignTables(TableLayout* layout) {
  fft_.AssignTables(layout);
  hann_window_ = layout->AllocateArray<float>(fft_.length());
}

void StftTables::BuildTables() const {
  fft_.BuildTables();
  ComputeWindow(WindowFunction::kPeriodicHann, {hann_window_, fft_.length()});
}

const float* StftTables::LoadWindow(const Source* window) const {
  if (!window) return hann_window_;
  const auto* const weights = ReadAll<float>(*window);
  if (window->count() == fft_.length()) return weights;
  auto* const padded = AllocateZeros<float>(fft_.length());
  CopyRows(padded + (fft_.length() - window->count()) / 2, 0, weights, 0, window->count() * sizeof(float), 1);
  return padded;
}

size_t StftTables::GetFramesPerTile() const {
  return 128 * kTileBytes / (8 * sizeof(Complex<float>)) / fft_.bin_count() * 8 | 8;
}

}  // namespace tensorlane::audio
