#include "ops/audio/stft.h"

#include <algorithm>

#include "core/tiles.h"
#include "ops/audio/stft_tables.h"
#include "ops/audio/validation.h"

namespace tensorlane::audio {

Status Stft(const Source& samples, const Source* window, const StftOptions& options, TableCache cache, Sink y) {
  TL_ASSIGN_OR_RETURN(
      framing, PlanFraming(samples.count(), options.fft_length, options.hop_length, options.center, options.pad_mode));
  if (window) TL_TRY(ValidateWindow(*window, options.fft_length));
  const size_t frame_count = framing.frame_count;
  TL_TRY(y.Open(DType::kFloat32, {options.fft_length / 2 + 1, static_cast<int64_t>(frame_count), 2}));
  StftTables tables(options.fft_length);
  TL_TRY(LoadTables(cache, &tables));

  const RealFft& fft = tables.fft();
  const FrameWindow frame_window{tables.LoadWindow(window), fft.length(), 1};
  const FrameReader reader(Signal(samples), framing, fft.GetMaxFrameCount());
  Complex4* const work = fft.AllocateWork(std::min(frame_count, fft.GetMaxFrameCount()));
  auto* const direct = static_cast<float*>(y.GetDirectPointer());
  const size_t frames_per_tile = direct ? frame_count : std::min(frame_count, tables.GetFramesPerTile());
  float* const spectrum = direct ? direct : Allocate<float>(2 * frames_per_tile * fft.bin_count());
  ForEachTile(frame_count, frames_per_tile, [&](size_t first, size_t count) {
    reader.ForEachBatch(first, count, [&](const FrameBatch& batch, size_t index) {
      fft.ComputeSpectrum(batch, frame_window, work, spectrum + 2 * index, 2 * count);
    });
    if (!direct) y.Write(2 * first, 2 * count, spectrum, fft.bin_count(), 2 * frame_count);
  });
  return {};
}

}  // namespace tensorlane::audio
