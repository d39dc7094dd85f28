#include "ops/audio/kaldi_fbank.h"

#include <bit>
#include <cfloat>
#include <cmath>

#include "ops/audio/mel_energies.h"
#include "ops/audio/validation.h"
#include "primitives/padding/windows.h"

namespace tensorlane::audio {
namespace {

struct KaldiPlan {
  Framing framing;
  MelFilterbankConfig filterbank;
  float scale;
};

// The product is evaluated in torchaudio's order, so that it rounds down to the same integer.
Expected<int32_t> ConvertMsToSamples(const char* name, double ms, double sample_rate, int32_t min_count,
                                     int32_t max_count) {
  const double count = std::floor(sample_rate * ms * 0.001);
  TL_REQUIRE(count >= min_count && count <= max_count, "{} must span {} to {} samples at {} Hz, received {}", name,
             min_count, max_count, sample_rate, ms);
  return static_cast<int32_t>(count);
}

Expected<KaldiPlan> PlanKaldiFbank(int64_t signal_length, const KaldiFbankOptions& options) {
  TL_TRY(RequireInRange("nMels", options.mel_count, 1, kMaxSpectrumSize));
  TL_TRY(RequirePositive("sampleRate", options.sample_rate));
  TL_TRY(RequireFinite("scale", options.scale));
  const double nyquist = options.sample_rate / 2;
  const double max_hertz = options.max_hertz > 0 ? options.max_hertz : nyquist + options.max_hertz;
  TL_REQUIRE(max_hertz > 0 && max_hertz <= nyquist,
             "fMax must be above {} and at most {} (sampleRate / 2), received {}", -nyquist, nyquist,
             options.max_hertz);
  TL_REQUIRE(options.min_hertz >= 0 && options.min_hertz < max_hertz,
             "fMin must be at least 0 and below {} Hz (fMax at sampleRate {}), received {}", max_hertz,
             options.sample_rate, options.min_hertz);
  TL_ASSIGN_OR_RETURN(
      length, ConvertMsToSamples("frameLengthMs", options.frame_length_ms, options.sample_rate, 2, kMaxSpectrumSize));
  TL_ASSIGN_OR_RETURN(shift,
                      ConvertMsToSamples("frameShiftMs", options.frame_shift_ms, options.sample_rate, 1, INT32_MAX));
  const int64_t frame_count =
      options.snip_edges ? CountWindows(signal_length, {length, shift}) : (signal_length + shift / 2) / shift;
  const auto frame_length = static_cast<size_t>(length);
  return KaldiPlan{{.signal_length = signal_length,
                    .pad_mode = PadMode::kSymmetric,
                    .first_start = options.snip_edges ? 0 : shift / 2 - length / 2,
                    .frame_length = frame_length,
                    .hop_length = static_cast<size_t>(shift),
                    .frame_count = static_cast<size_t>(frame_count)},
                   {.fft_length = std::bit_ceil(frame_length),
                    .window_length = frame_length,
                    .window = options.window,
                    .mel_count = static_cast<size_t>(options.mel_count),
                    .sample_rate = options.sample_rate,
                    .min_hertz = options.min_hertz,
                    .max_hertz = max_hertz,
                    .scale = MelScale::kKaldi,
                    .norm = MelNorm::kNone},
                   static_cast<float>(options.scale)};
}

// Opens y with `row_count` rows, and writes log energy * scale + offset. Rows after the last frame have log energy 0.
Status WriteFbank(const Signal& signal, const KaldiPlan& plan, size_t row_count, float scale, float offset,
                  TableCache cache, Sink y) {
  const size_t mel_count = plan.filterbank.mel_count;
  TL_TRY(y.Open(DType::kFloat32, {static_cast<int64_t>(row_count), static_cast<int64_t>(mel_count)}));
  MelTables tables(plan.filterbank);
  TL_TRY(LoadTables(cache, &tables));
  MelEnergies(signal, plan.framing, tables, {.window = tables.window(), .scale = plan.scale, .is_kaldi = true})
      .WriteLogFrameMajor({.min_input = FLT_EPSILON, .scale = scale, .offset = offset}, y);
  const size_t written_count = plan.framing.frame_count * mel_count;
  y.Fill(written_count, y.count() - written_count, &offset);
  return {};
}

}  // namespace

Status KaldiFbank(const Source& samples, const KaldiFbankOptions& options, TableCache cache, Sink y) {
  TL_ASSIGN_OR_RETURN(plan, PlanKaldiFbank(samples.count(), options));
  return WriteFbank(Signal(samples), plan, plan.framing.frame_count, 1, 0, cache, y);
}

Status KaldiFbankRange(const Signal& signal, int64_t first_start, int32_t frame_count, const KaldiFbankOptions& options,
                       TableCache cache, Sink y) {
  assert(frame_count == 0 || (frame_count > 0 && signal.size > 0));
  TL_ASSIGN_OR_RETURN(plan, PlanKaldiFbank(signal.size, options));
  plan.framing.first_start = first_start;
  plan.framing.frame_count = frame_count;
  return WriteFbank(signal, plan, frame_count, 1, 0, cache, y);
}

Status AstFbank(const Source& samples, const KaldiFbankOptions& options, const AstOptions& ast, TableCache cache,
                Sink y) {
  TL_ASSIGN_OR_RETURN(plan, PlanKaldiFbank(samples.count(), options));
  assert(plan.framing.frame_count <= static_cast<size_t>(ast.max_frame_count));
  return WriteFbank(Signal(samples), plan, ast.max_frame_count, static_cast<float>(1 / ast.deviation),
                    static_cast<float>(-ast.mean / ast.deviation), cache, y);
}

}  // namespace tensorlane::audio
