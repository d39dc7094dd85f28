// The mel ops, powerToDb and the normalization of features.
#include <algorithm>
#include <cmath>

#include "ops/audio/feature_normalization.h"
#include "ops/audio/fuzz_support.h"
#include "ops/audio/power_to_db.h"
#include "ops/audio/whisper_log_mel.h"

namespace tensorlane::audio {
namespace {

using reference::Samples;
using reference::Values;
using testing::Call;
using testing::FuzzInput;

// Rounding errors spread over the spectrum, so the tolerance is proportional to a frame's L1 norm.
class EnergyComparator {
 public:
  EnergyComparator(const Samples& x, int32_t frame_length, double power) : power_(power) {
    // Reflection repeats a short clip until it fills the frame.
    const double repeat_count = std::max(1.0, frame_length / std::max<double>(1, static_cast<double>(x.size())));
    for (const float sample : x) norm_ += std::abs(sample) * repeat_count;
  }

  bool IsClose(double actual, double expected) const {
    const double magnitude = std::pow(expected, 1 / power_);
    return std::abs(std::pow(std::max(actual, 0.0), 1 / power_) - magnitude) <= 4e-6 * (norm_ + magnitude);
  }

 private:
  double power_;
  double norm_ = 1;
};

void CheckMelSpectrogram(FuzzInput& fuzz) {
  const int32_t fft_length = fuzz.ConsumeBool() ? ConsumeCount(fuzz, 70) : 16 * ConsumeCount(fuzz, 3);
  const Samples x = fuzz.ConsumeValues<float>(ConsumeCount(fuzz, 150));
  const bool is_parakeet = fuzz.ConsumeIntInRange(0, 3) == 0;
  const MelSpectrogramOptions options{.sample_rate = 8000,
                                      .min_hertz = fuzz.PickValue({0.0, 1200.0}),
                                      .max_hertz = fuzz.PickValue({4000.0, 2222.0, 9000.0}),
                                      .power = is_parakeet ? 2 : fuzz.PickValue({2.0, 1.0, 1.5}),
                                      .preemphasis = fuzz.PickValue({0.0, 0.75}),
                                      .fft_length = fft_length,
                                      .hop_length = ConsumeCount(fuzz, 40) + fft_length / 4,
                                      .window_length = ConsumeCount(fuzz, fft_length),
                                      .mel_count = ConsumeCount(fuzz, 30),
                                      .pad_mode = fuzz.PickValue({CenterPadMode::kConstant, CenterPadMode::kReflect}),
                                      .norm = fuzz.PickValue({MelNorm::kNone, MelNorm::kSlaney}),
                                      .center = is_parakeet || fuzz.ConsumeBool(),
                                      .htk = fuzz.ConsumeBool()};
  const Values window = ConsumeWindow(fuzz, !is_parakeet && fuzz.ConsumeBool() ? options.window_length : 0);
  const WindowFunction function = is_parakeet ? WindowFunction::kHann : WindowFunction::kPeriodicHann;
  const auto frames = reference::ComputeMelSpectrogram(
      x, window.empty() ? reference::ComputeWindow(function, options.window_length) : window, options);
  const Dims shape =
      is_parakeet ? Dims{std::ssize(frames) - 1, options.mel_count} : Dims{options.mel_count, std::ssize(frames)};
  const Samples y = RunWithTableCache(fuzz, {std::ssize(x)}, x, window, shape,
                                      [&](const Source& samples, const Source* weights, TableCache cache) {
                                        return is_parakeet ? ParakeetLogMel(samples, options, cache, Sink(0))
                                                           : MelSpectrogram(samples, weights, options, cache, Sink(0));
                                      });
  const EnergyComparator comparator(x, fft_length, options.power);
  const size_t row_length = shape[1];
  for (size_t i = 0; i < y.size(); ++i) {
    TL_CHECK(is_parakeet ? comparator.IsClose(std::exp(double{y[i]}), frames[i / row_length][i % row_length] + 0x1p-24)
                         : comparator.IsClose(y[i], frames[i % row_length][i / row_length]));
  }
}

// A low sample rate keeps the padded second short.
void CheckWhisperLogMel(FuzzInput& fuzz) {
  const WhisperOptions options{ConsumeCount(fuzz, 12), 1, 200, 2 * ConsumeCount(fuzz, 16), 4 + ConsumeCount(fuzz, 30)};
  Samples x = fuzz.ConsumeValues<float>(fuzz.ConsumeIntInRange(0, options.sample_rate));
  const int64_t frame_count = options.sample_rate / options.hop_length;
  const Samples y = RunWithTableCache(fuzz, {std::ssize(x)}, x, {}, {options.mel_count, frame_count},
                                      [&](const Source& samples, const Source*, TableCache cache) {
                                        return WhisperLogMel(samples, options, cache, Sink(0));
                                      });
  x.resize(options.sample_rate);
  auto frames =
      reference::ComputeMelSpectrogram(x, reference::ComputeWindow(WindowFunction::kPeriodicHann, options.fft_length),
                                       {200, 0, 8000, 2, 0, options.fft_length, options.hop_length, 0,
                                        options.mel_count, CenterPadMode::kReflect, MelNorm::kSlaney, true, false});
  frames.pop_back();
  double min_energy = 1e-10;
  for (const Values& frame : frames) min_energy = std::max(min_energy, std::ranges::max(frame) * 1e-8);
  const EnergyComparator comparator(x, options.fft_length, 2);
  for (size_t i = 0; i < y.size(); ++i) {
    TL_CHECK(comparator.IsClose(std::pow(10, 4 * double{y[i]} - 4),
                                std::max(frames[i % frame_count][i / frame_count], min_energy)));
  }
}

void CheckKaldiFbank(FuzzInput& fuzz) {
  const int32_t length = ConsumeCount(fuzz, 40) + 1;
  const int32_t shift = ConsumeCount(fuzz, 40) + length / 4;
  const Samples x = fuzz.ConsumeValues<float>(fuzz.ConsumeIntInRange(0, 200));
  const KaldiFbankOptions options{.sample_rate = 1000,
                                  .frame_length_ms = length + 0.5,
                                  .frame_shift_ms = shift + 0.5,
                                  .min_hertz = fuzz.PickValue({20.0, 0.0}),
                                  .max_hertz = fuzz.PickValue({0.0, -70.0}),
                                  .scale = fuzz.PickValue({1.0, -0.3}),
                                  .mel_count = ConsumeCount(fuzz, 20),
                                  .window = static_cast<WindowFunction>(fuzz.ConsumeIntInRange(0, 3)),
                                  .snip_edges = fuzz.ConsumeBool()};
  const auto size = std::ssize(x);
  const int64_t frame_count =
      std::max<int64_t>(options.snip_edges ? size - length + shift : size + shift / 2, 0) / shift;
  const int64_t first_start = options.snip_edges ? 0 : shift / 2 - length / 2;
  // kAst doubles the values and appends a frame.
  enum class Variant { kWhole, kRange, kAst };
  const Variant variant = fuzz.PickValue({Variant::kWhole, Variant::kRange, Variant::kAst});
  const int64_t row_count = frame_count + (variant == Variant::kAst ? 1 : 0);
  const Samples y = RunWithTableCache(
      fuzz, {size}, x, {}, {row_count, options.mel_count}, [&](const Source& samples, const Source*, TableCache cache) {
        const auto count = static_cast<int32_t>(row_count);
        if (variant == Variant::kAst) return AstFbank(samples, options, {0, 0.5, count}, cache, Sink(0));
        if (variant == Variant::kWhole) return KaldiFbank(samples, options, cache, Sink(0));
        return KaldiFbankRange(Signal(samples), first_start, count, options, cache, Sink(0));
      });
  const Values window = reference::ComputeWindow(options.window, length);
  const EnergyComparator comparator(x, length, 2);
  const float* actual = y.data();
  for (int64_t frame = 0; frame < frame_count; ++frame) {
    for (const double energy : reference::ComputeKaldiEnergies(x, first_start + frame * shift, window, options)) {
      const double log = *actual++;
      TL_CHECK(comparator.IsClose(std::exp(variant == Variant::kAst ? log / 2 : log), std::max(energy, 0x1p-23)));
    }
  }
  TL_CHECK(std::all_of(actual, y.data() + y.size(), [](float value) { return value == 0; }));
}

template <class T>
void CheckPowerToDb(FuzzInput& fuzz) {
  const Dims shape{ConsumeCount(fuzz, 3), ConsumeCount(fuzz, 4), fuzz.ConsumeIntInRange(0, 40)};
  const std::vector<T> x = fuzz.ConsumeValues<T>(shape.Count());
  const PowerToDbOptions options{fuzz.PickValue<std::optional<double>>({std::nullopt, 1, -3, 0}),
                                 fuzz.PickValue({1e-10, 2.0, 1e-320}), fuzz.PickValue<double>({80, 5, 0, INFINITY})};
  Call call(fuzz);
  TL_CHECK(PowerToDb(call.AddInput(shape, x), options, Sink(0)).ok() && call.GetResultShape(0) == shape);
  const std::vector<T> y = call.GetResultValues<T>(0);
  const auto convert_to_db = [&](double power) { return 10 * std::log10(std::max(power, options.min_power)); };
  const size_t matrix_size = shape[1] * shape[2];
  for (size_t first = 0; first < x.size(); first += matrix_size) {
    const double max_power = *std::max_element(x.data() + first, x.data() + first + matrix_size);
    const double reference_db = convert_to_db(options.reference ? std::abs(*options.reference) : max_power);
    for (size_t i = first; i < first + matrix_size; ++i) {
      const double expected = std::max(convert_to_db(x[i]), convert_to_db(max_power) - options.top_db) - reference_db;
      TL_CHECK(std::abs(y[i] - expected) < (sizeof(T) == 4 ? 1e-3 : 1e-9));
    }
  }
}

void CheckNormalizeFeatures(FuzzInput& fuzz) {
  const int32_t frame_count = ConsumeCount(fuzz, 20) + 1;
  const int32_t feature_count = ConsumeCount(fuzz, 20);
  const Samples x = fuzz.ConsumeValues<float>(static_cast<size_t>(frame_count) * feature_count);
  Call call(fuzz);
  TL_CHECK(NormalizeFeatures(call.AddInput({frame_count, feature_count}, x), {1e-3, 1e-2, 7, 1, 1}, Sink(0)).ok());
  const Samples y = call.GetResultValues<float>(0);
  for (int32_t feature = 0; feature < feature_count; ++feature) {
    double mean = 0;
    double variance = 0;
    for (size_t i = feature; i < x.size(); i += feature_count) mean += double{x[i]} / frame_count;
    for (size_t i = feature; i < x.size(); i += feature_count) variance += std::pow(x[i] - mean, 2) / (frame_count - 1);
    for (size_t i = feature; i < x.size(); i += feature_count) {
      TL_CHECK(std::abs(y[i] - (x[i] - mean) / (std::sqrt(variance + 1e-3) + 1e-2)) < 1e-4);
    }
    TL_CHECK(y.at(x.size() + feature) == 7);
  }
}

// For any option values, a call fails validation or stays within its memory.
void CheckArbitraryOptions(FuzzInput& fuzz) {
  const auto integer = [&] { return ConsumeAnyInteger(fuzz); };
  const auto number = [&] { return ConsumeAnyNumber(fuzz); };
  Call call(fuzz);
  const int64_t size = fuzz.ConsumeIntInRange(0, 20);
  const Source x = call.AddInput({size}, fuzz.ConsumeValues<float>(size, true));
  const TableCache cache{nullptr, Sink(1)};
  switch (fuzz.ConsumeIntInRange(0, 3)) {
    case 0:
      (void)MelSpectrogram(x, nullptr,
                           {number(), number(), number(), number(), number(), 16, integer(), integer(), integer(),
                            CenterPadMode::kReflect, MelNorm::kSlaney, fuzz.ConsumeBool(), fuzz.ConsumeBool()},
                           cache, Sink(0));
      break;
    case 1:
      (void)KaldiFbank(x,
                       {number(), number(), number(), number(), number(), number(), integer(), WindowFunction::kPovey,
                        fuzz.ConsumeBool()},
                       cache, Sink(0));
      break;
    case 2: (void)WhisperLogMel(x, {integer(), integer(), 400, 16, 160}, cache, Sink(0)); break;
    default: (void)PowerToDb(x, {number(), number(), number()}, Sink(0));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckMelSpectrogram, CheckWhisperLogMel, CheckKaldiFbank, CheckPowerToDb<float>,
                  CheckPowerToDb<double>, CheckNormalizeFeatures, CheckArbitraryOptions})(fuzz);
  return 0;
}

}  // namespace tensorlane::audio
