#include "ops/audio/mel_spectrogram.h"

#include <algorithm>
#include <cfloat>

#include "core/tiles.h"
#include "ops/audio/mel_energies.h"
#include "ops/audio/validation.h"

namespace tensorlane::audio {
namespace {

Expected<Framing> PlanMelSpectrogram(const Source& samples, const Source* window,
                                     const MelSpectrogramOptions& options) {
  TL_TRY(RequireInRange("nMels", options.mel_count, 1, kMaxSpectrumSize));
  TL_TRY(RequirePositive("sampleRate", options.sample_rate));
  TL_TRY(RequirePositive("fMax", options.max_hertz));
  TL_REQUIRE(options.min_hertz >= 0 && options.min_hertz < options.max_hertz,
             "fMin must be at least 0 and below fMax, {}, received {}", options.max_hertz, options.min_hertz);
  TL_TRY(RequirePositive("power", options.power));
  TL_TRY(RequireFinite("preemphasis", options.preemphasis));
  TL_TRY(RequireInRange("nFft", options.fft_length, 1, kMaxSpectrumSize));
  if (window) TL_TRY(ValidateWindow(*window, options.fft_length));
  TL_TRY(RequireInRange("winLength", options.window_length, 1, options.fft_length));
  TL_REQUIRE(!window || window->shape()[0] == options.window_length,
             "winLength must be absent or equal to the length of window, {}, received {}", window->shape()[0],
             options.window_length);
  TL_ASSIGN_OR_RETURN(
      framing, PlanFraming(samples.count(), options.fft_length, options.hop_length, options.center, options.pad_mode));
  // librosa centres a short window in the frame. The magnitudes are the same with all the zeros after it.
  framing.first_start += (options.fft_length - options.window_length) / 2;
  framing.frame_length = options.window_length;
  framing.preemphasis = static_cast<float>(options.preemphasis);
  return framing;
}

MelFilterbankConfig GetFilterbankConfig(const MelSpectrogramOptions& options, WindowFunction window) {
  return {.fft_length = static_cast<size_t>(options.fft_length),
          .window_length = static_cast<size_t>(options.window_length),
          .window = window,
          .mel_count = static_cast<size_t>(options.mel_count),
          .sample_rate = options.sample_rate,
          .min_hertz = options.min_hertz,
          .max_hertz = options.max_hertz,
          .scale = options.htk ? MelScale::kHtk : MelScale::kSlaney,
          .norm = options.norm};
}

}  // namespace

Status MelSpectrogram(const Source& samples, const Source* window, const MelSpectrogramOptions& options,
                      TableCache cache, Sink y) {
  TL_ASSIGN_OR_RETURN(framing, PlanMelSpectrogram(samples, window, options));
  const size_t frame_count = framing.frame_count;
  const size_t mel_count = options.mel_count;
  TL_TRY(y.Open(DType::kFloat32, {options.mel_count, static_cast<int64_t>(frame_count)}));
  MelTables tables(GetFilterbankConfig(options, WindowFunction::kPeriodicHann));
  TL_TRY(LoadTables(cache, &tables));

  const MelEnergies mel(Signal(samples), framing, tables,
                        {.window = window ? ReadAll<float>(*window) : tables.window(),
                         .exponent = static_cast<float>(std::min<double>(options.power, FLT_MAX))});
  const size_t frames_per_tile = std::min(frame_count, GetFramesPerTile(16 * kTileBytes, mel_count));
  auto* const energies = Allocate<float>(frames_per_tile * mel_count);
  ForEachTile(frame_count, frames_per_tile, [&](size_t first, size_t count) {
    mel.ComputeMelMajor(first, count, energies);
    y.Write(first, count, energies, mel_count, frame_count);
  });
  return {};
}

Status ParakeetLogMel(const Source& samples, const MelSpectrogramOptions& options, TableCache cache, Sink y) {
  TL_ASSIGN_OR_RETURN(framing, PlanMelSpectrogram(samples, nullptr, options));
  if (framing.frame_count > 0) --framing.frame_count;
  TL_TRY(y.Open(DType::kFloat32, {static_cast<int64_t>(framing.frame_count), options.mel_count}));
  MelTables tables(GetFilterbankConfig(options, WindowFunction::kHann));
  TL_TRY(LoadTables(cache, &tables));
  MelEnergies(Signal(samples), framing, tables, {.window = tables.window()}).WriteLogFrameMajor({.bias = 0x1p-24F}, y);
  return {};
}

}  // namespace tensorlane::audio
