#include "ops/audio/whisper_log_mel.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>

#include "core/tiles.h"
#include "core/validation.h"
#include "ops/audio/mel_energies.h"
#include "ops/audio/validation.h"

namespace tensorlane::audio {
namespace {

constexpr double kMaxHertz = 8000;
constexpr float kMinEnergy = 1e-10F;
constexpr float kDynamicRange = 1e-8F;

// The lower bound depends on the maximum energy. Energies that exceed this buffer are computed again once it is known.
constexpr size_t kBufferBytes = 128 * kTileBytes;

Expected<Framing> PlanWhisper(const Source& samples, const WhisperOptions& options) {
  TL_TRY(RequireInRange("nMels", options.mel_count, 1, kMaxSpectrumSize));
  TL_TRY(RequireAtLeast("seconds", options.seconds, 1));
  assert(options.sample_rate >= 2 && options.fft_length >= 2);
  const int64_t padded_length = int64_t{options.seconds} * options.sample_rate;
  TL_REQUIRE(static_cast<int64_t>(samples.count()) <= padded_length,
             "samples must have length at most {} ({} seconds at {} Hz), received {}", padded_length, options.seconds,
             options.sample_rate, samples.count());
  TL_ASSIGN_OR_RETURN(
      framing, PlanFraming(padded_length, options.fft_length, options.hop_length, true, CenterPadMode::kReflect));
  --framing.frame_count;
  return framing;
}

}  // namespace

Status WhisperLogMel(const Source& samples, const WhisperOptions& options, TableCache cache, Sink y) {
  TL_ASSIGN_OR_RETURN(framing, PlanWhisper(samples, options));
  const size_t frame_count = framing.frame_count;
  const size_t mel_count = options.mel_count;
  TL_TRY(y.Open(DType::kFloat32, {options.mel_count, static_cast<int64_t>(frame_count)}));
  // transformers puts the last bin at the Nyquist frequency, rounded down, even for an odd FFT length.
  const int32_t nyquist = options.sample_rate / 2;
  const int32_t last_bin = options.fft_length / 2;
  MelTables tables({.fft_length = framing.frame_length,
                    .window_length = framing.frame_length,
                    .window = WindowFunction::kPeriodicHann,
                    .mel_count = mel_count,
                    .sample_rate = static_cast<double>(nyquist) * options.fft_length / last_bin,
                    .min_hertz = 0,
                    .max_hertz = kMaxHertz,
                    .scale = MelScale::kSlaney,
                    .norm = MelNorm::kSlaney});
  TL_TRY(LoadTables(cache, &tables));
  const MelEnergies mel(Signal(samples), framing, tables, {.window = tables.window()});

  // Later frames contain only padding.
  const auto nonzero_count = static_cast<size_t>(std::min<uint64_t>(
      frame_count, CeilDiv<uint64_t>(samples.count() + framing.frame_length / 2, framing.hop_length)));
  const size_t frames_per_tile = std::min(nonzero_count, GetFramesPerTile(kBufferBytes, mel_count));
  auto* const energies = Allocate<float>(frames_per_tile * mel_count);
  float max_energy = 0;
  ForEachTile(nonzero_count, frames_per_tile, [&](size_t first, size_t count) {
    mel.ComputeMelMajor(first, count, energies);
    max_energy = FindMaximum(energies, count * mel_count, max_energy);
  });

  // A feature is (log10(energy) + 4) / 4.
  const LogTransform<float> transform{.min_input = std::max(kMinEnergy, max_energy * kDynamicRange),
                                      .scale = std::numbers::log10e_v<float> / 4,
                                      .offset = std::isnan(max_energy) ? max_energy : 1};
  ForEachTile(nonzero_count, frames_per_tile, [&](size_t first, size_t count) {
    if (frames_per_tile < nonzero_count) mel.ComputeMelMajor(first, count, energies);
    ApplyLogTransform(energies, count * mel_count, transform, energies);
    y.Write(first, count, energies, mel_count, frame_count);
  });
  const float silence = ApplyLogTransform(0.0F, transform);
  for (size_t row = 0; row < mel_count; ++row) {
    y.Fill(row * frame_count + nonzero_count, frame_count - nonzero_count, &silence);
  }
  return {};
}

}  // namespace tensorlane::audio
