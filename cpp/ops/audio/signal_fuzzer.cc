// pcmToMono, resampling, and the STFT with its inverse.
#include <algorithm>
#include <cmath>

#include "ops/audio/fuzz_support.h"
#include "ops/audio/istft.h"
#include "ops/audio/pcm_to_mono.h"
#include "ops/audio/resample.h"
#include "ops/audio/stft.h"

namespace tensorlane::audio {
namespace {

using reference::Samples;
using reference::Values;
using testing::Call;
using testing::FuzzInput;

double GetPeak(const Samples& x) {
  double peak = 0;
  for (const double sample : x) peak = std::max(peak, std::abs(sample));
  return peak;
}

template <class T>
void CheckPcmToMono(FuzzInput& fuzz) {
  const int32_t channel_count = fuzz.ConsumeBool() ? ConsumeCount(fuzz, 2) : ConsumeCount(fuzz, 70);
  const int64_t frame_count = fuzz.ConsumeIntInRange(0, 300 / channel_count);
  const std::vector<T> pcm = fuzz.ConsumeValues<T>(frame_count * channel_count);
  const bool is_interleaved = fuzz.ConsumeBool();
  Call call(fuzz);
  if (is_interleaved || fuzz.ConsumeBool()) {
    const Dims shape = is_interleaved ? Dims{std::ssize(pcm)} : Dims{channel_count, frame_count};
    TL_CHECK(PcmToMono(call.AddInput(shape, pcm), channel_count, Sink(0)).ok());
  } else {
    std::vector<Source> channels;
    channels.reserve(channel_count);
    for (int32_t i = 0; i < channel_count; ++i) {
      channels.push_back(
          call.AddInput({frame_count}, GetDType<T>(), pcm.data() + i * frame_count, frame_count * sizeof(T)));
    }
    TL_CHECK(PcmChannelsToMono(channels, Sink(0)).ok());
  }
  const Samples y = call.GetResultValues<float>(0);
  TL_CHECK(std::ssize(y) == frame_count);
  const double full_scale = std::is_integral_v<T> ? std::ldexp(1, 8 * sizeof(T) - 1) : 1;
  for (int64_t frame = 0; frame < frame_count; ++frame) {
    double mean = std::is_unsigned_v<T> ? -1 : 0;
    for (int64_t i = 0; i < channel_count; ++i) {
      mean += pcm[is_interleaved ? frame * channel_count + i : i * frame_count + frame] / full_scale / channel_count;
    }
    TL_CHECK(std::abs(y[frame] - mean) <= 1e-6 * (1 + std::abs(mean)));
  }
}

// The fuzzers' small table limit makes these rates reach every method.
void CheckResample(FuzzInput& fuzz) {
  const int64_t max_rate = fuzz.PickValue({4, 50, 768000});
  const int32_t input_rate = ConsumeCount(fuzz, max_rate);
  const ResampleOptions options{input_rate, ConsumeCount(fuzz, std::min<int64_t>(max_rate, int64_t{4} * input_rate)),
                                fuzz.ConsumeBits() % 8 > 0
                                    ? ResampleFilter::kHann
                                    : fuzz.PickValue({ResampleFilter::kKaiserFast, ResampleFilter::kKaiserBest})};
  const Samples x =
      fuzz.ConsumeValues<float>(fuzz.ConsumeIntInRange(0, options.filter == ResampleFilter::kHann ? 120 : 20));
  const auto length = CeilDiv<int64_t>(std::ssize(x) * options.output_rate, input_rate);
  const int64_t first = fuzz.ConsumeIntInRange(0, length);
  // The first call resamples the whole signal. The second computes a suffix from only the samples that it needs.
  Samples y;
  std::vector<int32_t> tables;
  {
    Call call(fuzz);
    TL_CHECK(Resample(call.AddInput({std::ssize(x)}, x), options, {nullptr, Sink(1)}, Sink(0)).ok());
    y = call.GetResultValues<float>(0);
    tables = call.GetResultValues<int32_t>(1);
  }
  TL_CHECK(std::ssize(y) == length);
  const double tolerance = 4e-6 * GetPeak(x);
  for (int64_t i = first % 5; i < length; i += 5) {
    TL_CHECK(std::abs(y[i] - reference::ComputeResampledOutput(x, i, options)) <= tolerance);
  }
  Call call(fuzz);
  const ResamplePlan plan = *PlanResample(options);
  const auto origin =
      std::clamp<int64_t>(plan.GetInputIndex(first) - static_cast<int64_t>(plan.GetContextLength()), 0, std::ssize(x));
  const Source samples = call.AddInput({std::ssize(x)}, Values(x.begin(), x.end()));
  const Source cached = call.AddInput({std::ssize(tables)}, tables);
  TL_CHECK(ResampleRange(Signal(samples, origin, x.size() - origin), origin, {first, length}, options,
                         {&cached, Sink(1)}, Sink(0))
               .ok());
  TL_CHECK(call.GetResultValues<float>(0) == Samples(y.begin() + first, y.end()));
}

void CheckStftRoundTrip(FuzzInput& fuzz) {
  const int32_t fft_length = fuzz.ConsumeBool() ? ConsumeCount(fuzz, 24) : fuzz.PickValue({16, 32, 49, 67, 134});
  const Values window =
      ConsumeWindow(fuzz, fuzz.ConsumeBool() ? fft_length - fuzz.ConsumeIntInRange(0, fft_length / 2) : 0);
  const StftOptions options{fft_length, ConsumeCount(fuzz, fft_length) + fft_length / 8,
                            fuzz.PickValue({CenterPadMode::kConstant, CenterPadMode::kReflect}), fuzz.ConsumeBool()};
  const Samples x = fuzz.ConsumeValues<float>(ConsumeCount(fuzz, 140));
  const Values weights = window.empty() ? reference::ComputeWindow(WindowFunction::kPeriodicHann, fft_length)
                                        : reference::CenterWindow(window, fft_length);
  const auto frames =
      reference::SplitFrames(Values(x.begin(), x.end()), weights, options.hop_length, options.center, options.pad_mode);
  const Dims shape{fft_length / 2 + 1, std::ssize(frames), 2};
  const Samples spectrum = RunWithTableCache(fuzz, {std::ssize(x)}, x, window, shape,
                                             [&](const Source& samples, const Source* source, TableCache cache) {
                                               return Stft(samples, source, options, cache, Sink(0));
                                             });
  const double tolerance = 1e-6 * fft_length * GetPeak(x);
  for (size_t i = fuzz.ConsumeBits() % 3; i < spectrum.size() / 2; i += 3) {
    const auto expected =
        reference::ComputeBin(frames[i % frames.size()], static_cast<int>(i / frames.size()), fft_length);
    TL_CHECK(std::abs(std::complex<double>(spectrum[2 * i], spectrum[2 * i + 1]) - expected) <= tolerance);
  }

  const int32_t length = ConsumeCount(fuzz, std::ssize(x));
  const size_t padding = options.center ? fft_length / 2 : 0;
  Values envelope(frames.empty() ? 0 : (frames.size() - 1) * options.hop_length + fft_length);
  for (size_t i = 0; i < frames.size() * fft_length; ++i) {
    envelope[i / fft_length * options.hop_length + i % fft_length] += std::pow(weights[i % fft_length], 2);
  }
  bool is_invertible = options.hop_length <= (window.empty() ? fft_length : std::ssize(window));
  for (size_t i = padding; i < std::min(envelope.size(), padding + length); ++i) is_invertible &= envelope[i] > 1e-11;
  Call call(fuzz);
  const Source source = call.AddInput({std::ssize(window)}, window);
  const Status status = Istft(call.AddInput(shape, spectrum), window.empty() ? nullptr : &source,
                              {fft_length, options.hop_length, length, options.center}, {nullptr, Sink(1)}, Sink(0));
  TL_CHECK(status.ok() == is_invertible);
  if (!is_invertible) return;
  const Samples y = call.GetResultValues<float>(0);
  for (size_t i = 0; i < y.size(); ++i) {
    TL_CHECK(padding + i < envelope.size()
                 ? std::abs(y[i] - x[i]) <= 1e-5 * GetPeak(x) * (1 + 1 / std::sqrt(envelope[padding + i]))
                 : y[i] == 0);
  }
}

// For any option values, a call fails validation or stays within its memory.
void CheckArbitraryOptions(FuzzInput& fuzz) {
  const auto integer = [&] { return ConsumeAnyInteger(fuzz); };
  Call call(fuzz);
  const Dims shape = fuzz.PickValue<Dims>({{}, {0}, {14}, {0, 3}, {2, 3}, {9, 0, 2}, {9, 3, 2}, {1, 2, 5, 2}});
  const Source x = call.AddInput(shape, fuzz.ConsumeValues<float>(shape.Count(), true));
  const TableCache cache{nullptr, Sink(1)};
  switch (fuzz.ConsumeIntInRange(0, 3)) {
    case 0: (void)PcmToMono(x, integer(), Sink(0)); break;
    case 1: (void)Resample(x, {integer(), integer(), ResampleFilter::kHann}, cache, Sink(0)); break;
    case 2:
      (void)Stft(x, nullptr, {integer(), integer(), CenterPadMode::kReflect, fuzz.ConsumeBool()}, cache, Sink(0));
      break;
    default: (void)Istft(x, nullptr, {integer(), integer(), std::nullopt, fuzz.ConsumeBool()}, cache, Sink(0));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckPcmToMono<uint8_t>, CheckPcmToMono<int16_t>, CheckPcmToMono<int32_t>, CheckPcmToMono<float>,
                  CheckResample, CheckStftRoundTrip, CheckArbitraryOptions})(fuzz);
  return 0;
}

}  // namespace tensorlane::audio
