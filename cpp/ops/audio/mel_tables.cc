#include "ops/audio/mel_tables.h"

#include <algorithm>

#include "simd/scalar_math.h"

namespace tensorlane::audio {
namespace {

// Slaney's scale is linear up to 1 kHz, mel 15, and then gains 27 mels for each factor of 6.4.
constexpr double kBreakHertz = 1000;
constexpr double kBreakMel = 15;
constexpr double kLogPerMel = 1.8562979903656263 / 27;
constexpr double kHtkBreakHertz = 700;

// HTK's constant factor is omitted, since only ratios of mels matter.
double ConvertHertzToMel(double hertz, MelScale scale) {
  if (scale != MelScale::kSlaney) return Log(1 + hertz / kHtkBreakHertz);
  return hertz < kBreakHertz ? hertz / kBreakHertz * kBreakMel : kBreakMel + Log(hertz / kBreakHertz) / kLogPerMel;
}

double ConvertMelToHertz(double mel, MelScale scale) {
  if (scale != MelScale::kSlaney) return kHtkBreakHertz * (Exp(mel) - 1);
  return mel < kBreakMel ? mel / kBreakMel * kBreakHertz : kBreakHertz * Exp((mel - kBreakMel) * kLogPerMel);
}

}  // namespace

void MelTables::AssignTables(TableLayout* layout) {
  fft_.AssignTables(layout);
  window_ = layout->AllocateArray<float>(config_.window_length);
  filterbank_.filter_count = config_.mel_count;
  filterbank_.filters = layout->AllocateArray<MelFilter>(config_.mel_count);
  // A bin is in at most two filters, and a filter may have one extra weight to complete a pair.
  filterbank_.weights = layout->AllocateArray<float>(2 * fft_.bin_count() + config_.mel_count);
}

void MelTables::BuildTables() const {
  fft_.BuildTables();
  ComputeWindow(config_.window, {window_, config_.window_length});
  BuildFilterbank();
}

// Triangles whose vertices are evenly spaced in mels. Frequencies are in the unit in which the slopes are linear.
void MelTables::BuildFilterbank() const {
  const MelScale scale = config_.scale;
  const double min_mel = ConvertHertzToMel(config_.min_hertz, scale);
  const double mel_step =
      (ConvertHertzToMel(config_.max_hertz, scale) - min_mel) / static_cast<double>(config_.mel_count + 1);
  const auto get_vertex_frequency = [&](size_t index) {
    const double mel = min_mel + static_cast<double>(index) * mel_step;
    return scale == MelScale::kKaldi ? mel : ConvertMelToHertz(mel, scale);
  };
  const auto get_bin_frequency = [&](size_t bin) {
    const double hertz = config_.sample_rate / static_cast<double>(config_.fft_length) * static_cast<double>(bin);
    return scale == MelScale::kKaldi ? ConvertHertzToMel(hertz, scale) : hertz;
  };

  float* weight = filterbank_.weights;
  double left = get_vertex_frequency(0);
  // Rounding must not reorder the vertices, or a bin could be in more than two filters.
  double center = std::max(left, get_vertex_frequency(1));
  for (size_t mel = 0, first_bin = 0; mel < config_.mel_count; ++mel) {
    const double right = std::max(center, get_vertex_frequency(mel + 2));
    const double height = config_.norm == MelNorm::kSlaney ? 2 / (right - left) : 1;
    while (first_bin < fft_.bin_count() && get_bin_frequency(first_bin) <= left) ++first_bin;
    size_t count = 0;
    for (; first_bin + count < fft_.bin_count(); ++count) {
      const double frequency = get_bin_frequency(first_bin + count);
      if (!(frequency < right)) break;
      const double fraction =
          frequency <= center ? (frequency - left) / (center - left) : (right - frequency) / (right - center);
      *weight++ = static_cast<float>(height * fraction);
    }
    if (count % 2 == 1) *weight++ = 0;
    filterbank_.filters[mel] = {static_cast<uint32_t>(first_bin), static_cast<uint32_t>((count + 1) / 2)};
    left = center;
    center = right;
  }
}

}  // namespace tensorlane::audio
