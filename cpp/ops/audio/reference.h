// Reference implementations of the audio ops for the fuzzers, in double, with a direct DFT and dense filters.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include "ops/audio/kaldi_fbank.h"
#include "ops/audio/mel_spectrogram.h"
#include "ops/audio/resample_tables.h"

namespace tensorlane::audio::reference {

using Values = std::vector<double>;
using Samples = std::vector<float>;

constexpr double kTwoPi = 2 * std::numbers::pi;

inline Values ComputeWindow(WindowFunction function, int length) {
  Values window(length, 1);
  if (length == 1 || function == WindowFunction::kRectangular) return window;
  for (int i = 0; i < length; ++i) {
    const double hann =
        0.5 - 0.5 * std::cos(kTwoPi * i / (function == WindowFunction::kPeriodicHann ? length : length - 1));
    window[i] = function == WindowFunction::kHamming ? 0.08 + 0.92 * hann : hann;
    if (function == WindowFunction::kPovey) window[i] = std::pow(hann, 0.85);
  }
  return window;
}

inline Values CenterWindow(Values window, size_t fft_length) {
  window.insert(window.begin(), (fft_length - window.size()) / 2, 0);
  window.resize(fft_length);
  return window;
}

// Reflects about the edge samples or, with `edge_repeats` 1, about the edges.
inline int64_t ReflectIndex(int64_t index, int64_t size, int64_t edge_repeats) {
  while (size > 1 && (index < 0 || index >= size)) {
    index = index < 0 ? -index - edge_repeats : 2 * size - 2 + edge_repeats - index;
  }
  return size > 1 ? index : 0;
}

// The windowed frames of librosa and PyTorch.
inline std::vector<Values> SplitFrames(const Values& x, const Values& window, int hop_length, bool center,
                                       CenterPadMode pad_mode) {
  const auto size = std::ssize(x);
  const auto length = std::ssize(window);
  const int64_t padding = center ? length / 2 : 0;
  std::vector<Values> frames;
  for (int64_t start = -padding; start + length <= size + padding; start += hop_length) {
    Values& frame = frames.emplace_back(window);
    for (int64_t i = 0; i < length; ++i) {
      const int64_t index = pad_mode == CenterPadMode::kReflect ? ReflectIndex(start + i, size, 0) : start + i;
      frame[i] *= index >= 0 && index < size ? x[index] : 0;
    }
  }
  return frames;
}

inline std::complex<double> ComputeBin(const Values& frame, int bin, int fft_length) {
  const double cosine = std::cos(kTwoPi * bin / fft_length);
  const double sine = -std::sin(kTwoPi * bin / fft_length);
  double re = 0;
  double im = 0;
  for (size_t i = frame.size(); i-- > 0;)
    im = std::exchange(re, re * cosine - im * sine + frame[i]) * sine + im * cosine;
  return {re, im};
}

inline double ConvertHertzToMel(double hertz, bool htk) {
  if (htk) return 2595 * std::log10(1 + hertz / 700);
  return hertz < 1000 ? 3 * hertz / 200 : 15 + 27 * std::log(hertz / 1000) / std::log(6.4);
}

inline double ConvertMelToHertz(double mel, bool htk) {
  if (htk) return 700 * (std::pow(10, mel / 2595) - 1);
  return mel < 15 ? 200 * mel / 3 : 1000 * std::pow(6.4, (mel - 15) / 27);
}

inline Values ComputeEnergies(const Values& frame, const MelFilterbankConfig& config, double exponent) {
  Values energies(config.mel_count);
  if (std::ranges::all_of(frame, [](double sample) { return sample == 0; })) return energies;
  const bool htk = config.scale != MelScale::kSlaney;
  const bool is_kaldi = config.scale == MelScale::kKaldi;
  const auto mel_count = static_cast<int>(config.mel_count);
  const auto fft_length = static_cast<int>(config.fft_length);
  const double min_mel = ConvertHertzToMel(config.min_hertz, htk);
  const double mel_step = (ConvertHertzToMel(config.max_hertz, htk) - min_mel) / (mel_count + 1);
  Values vertices(mel_count + 2);
  for (int i = 0; i < mel_count + 2; ++i) {
    vertices[i] = is_kaldi ? min_mel + i * mel_step : ConvertMelToHertz(min_mel + i * mel_step, htk);
  }
  for (int bin = 0; bin <= fft_length / 2; ++bin) {
    const double power = std::pow(std::abs(ComputeBin(frame, bin, fft_length)), exponent);
    const double hertz = bin * config.sample_rate / fft_length;
    const double frequency = is_kaldi ? ConvertHertzToMel(hertz, true) : hertz;
    for (int i = 0; i < mel_count; ++i) {
      const double* vertex = &vertices[i];
      const double weight = std::min((frequency - vertex[0]) / (vertex[1] - vertex[0]),
                                     (vertex[2] - frequency) / (vertex[2] - vertex[1]));
      energies[i] +=
          power * std::max(weight, 0.0) * (config.norm == MelNorm::kSlaney ? 2 / (vertex[2] - vertex[0]) : 1);
    }
  }
  return energies;
}

// [frames][mels]
inline std::vector<Values> ComputeMelSpectrogram(const Samples& x, const Values& window,
                                                 const MelSpectrogramOptions& options) {
  Values signal(x.begin(), x.end());
  for (size_t i = 1; i < x.size(); ++i) signal[i] -= options.preemphasis * x[i - 1];
  const MelFilterbankConfig config{static_cast<size_t>(options.fft_length),
                                   0,
                                   {},
                                   static_cast<size_t>(options.mel_count),
                                   options.sample_rate,
                                   options.min_hertz,
                                   options.max_hertz,
                                   options.htk ? MelScale::kHtk : MelScale::kSlaney,
                                   options.norm};
  auto frames = SplitFrames(signal, CenterWindow(window, options.fft_length), options.hop_length, options.center,
                            options.pad_mode);
  for (Values& frame : frames) frame = ComputeEnergies(frame, config, options.power);
  return frames;
}

// The energies of the frame that starts at `start`, before the logarithm. `fMax` is at most 0.
inline Values ComputeKaldiEnergies(const Samples& x, int64_t start, const Values& window,
                                   const KaldiFbankOptions& options) {
  const auto length = static_cast<int>(window.size());
  const auto get_sample = [&](int i) {
    return options.scale * x[ReflectIndex(start + std::max(i, 0), std::ssize(x), 1)];
  };
  double mean = 0;
  for (int i = 0; i < length; ++i) mean += get_sample(i) / length;
  Values frame = window;
  for (int i = 0; i < length; ++i) frame[i] *= get_sample(i) - mean - 0.97 * (get_sample(i - 1) - mean);
  size_t fft_length = 2;
  while (fft_length < window.size()) fft_length *= 2;
  return ComputeEnergies(frame,
                         {fft_length,
                          0,
                          {},
                          static_cast<size_t>(options.mel_count),
                          options.sample_rate,
                          options.min_hertz,
                          options.sample_rate / 2 + options.max_hertz,
                          MelScale::kKaldi,
                          MelNorm::kNone},
                         2);
}

inline double ComputeResampledOutput(const Samples& x, int64_t output_index, const ResampleOptions& options) {
  const double position = static_cast<double>(output_index) * options.input_rate / options.output_rate;
  if (options.input_rate == options.output_rate) return x[output_index];
  struct Filter {
    double width;
    double rolloff;
    double beta;
  };
  constexpr Filter kFilters[] = {
      {64, 0.9475937167399596, 14.769656459379492}, {16, 0.85, 8.555504641634386}, {6, 0.99, 0}};
  const auto [width, rolloff, beta] = kFilters[std::to_underlying(options.filter)];
  const auto compute_bessel = [](double value) {
    double sum = 1;
    double term = 1;
    for (int k = 1; k < 30; ++k) sum += term *= value * value / (4 * k * k);
    return sum;
  };
  const double cutoff = rolloff * std::min(options.input_rate, options.output_rate) / options.input_rate;
  const double peak = compute_bessel(beta);
  double sum = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    const double t = (static_cast<double>(i) - position) * cutoff;
    if (std::abs(t) >= width) continue;
    const double window = beta == 0 ? 0.5 + 0.5 * std::cos(std::numbers::pi * t / width)
                                    : compute_bessel(beta * std::sqrt(1 - t * t / (width * width))) / peak;
    sum += x[i] * cutoff * window * (t == 0 ? 1 : std::sin(std::numbers::pi * t) / (std::numbers::pi * t));
  }
  return sum;
}

}  // namespace tensorlane::audio::reference
