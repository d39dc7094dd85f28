#include "ops/audio/center_pad_mode_binding.h"
#include "ops/audio/feature_normalization.h"
#include "ops/audio/kaldi_fbank.h"
#include "ops/audio/mel_spectrogram.h"
#include "ops/audio/operand_binding.h"
#include "ops/audio/power_to_db.h"
#include "ops/audio/whisper_log_mel.h"
#include "wasm/call.h"

namespace tensorlane::audio {
namespace {

void RegisterTypes() {
  RegisterCenterPadMode();
  register_optional<double>();
  enum_<MelNorm>("MelNorm").value("none", MelNorm::kNone).value("slaney", MelNorm::kSlaney);
  enum_<WindowFunction>("KaldiWindow")
      .value("povey", WindowFunction::kPovey)
      .value("hamming", WindowFunction::kHamming)
      .value("hann", WindowFunction::kHann)
      .value("rectangular", WindowFunction::kRectangular);
  value_object<MelSpectrogramOptions>("MelSpectrogramParams")
      .field("sampleRate", &MelSpectrogramOptions::sample_rate)
      .field("fMin", &MelSpectrogramOptions::min_hertz)
      .field("fMax", &MelSpectrogramOptions::max_hertz)
      .field("power", &MelSpectrogramOptions::power)
      .field("preemphasis", &MelSpectrogramOptions::preemphasis)
      .field("nFft", &MelSpectrogramOptions::fft_length)
      .field("hopLength", &MelSpectrogramOptions::hop_length)
      .field("winLength", &MelSpectrogramOptions::window_length)
      .field("nMels", &MelSpectrogramOptions::mel_count)
      .field("padMode", &MelSpectrogramOptions::pad_mode)
      .field("norm", &MelSpectrogramOptions::norm)
      .field("center", &MelSpectrogramOptions::center)
      .field("htk", &MelSpectrogramOptions::htk);
  value_object<WhisperOptions>("WhisperParams")
      .field("nMels", &WhisperOptions::mel_count)
      .field("seconds", &WhisperOptions::seconds)
      .field("sampleRate", &WhisperOptions::sample_rate)
      .field("nFft", &WhisperOptions::fft_length)
      .field("hopLength", &WhisperOptions::hop_length);
  value_object<KaldiFbankOptions>("KaldiFbankParams")
      .field("sampleRate", &KaldiFbankOptions::sample_rate)
      .field("frameLengthMs", &KaldiFbankOptions::frame_length_ms)
      .field("frameShiftMs", &KaldiFbankOptions::frame_shift_ms)
      .field("fMin", &KaldiFbankOptions::min_hertz)
      .field("fMax", &KaldiFbankOptions::max_hertz)
      .field("scale", &KaldiFbankOptions::scale)
      .field("nMels", &KaldiFbankOptions::mel_count)
      .field("window", &KaldiFbankOptions::window)
      .field("snipEdges", &KaldiFbankOptions::snip_edges);
  value_object<AstOptions>("AstParams")
      .field("mean", &AstOptions::mean)
      .field("deviation", &AstOptions::deviation)
      .field("maxFrameCount", &AstOptions::max_frame_count);
  value_object<FeatureNormalization>("FeatureNormalization")
      .field("epsilon", &FeatureNormalization::epsilon)
      .field("deviationEpsilon", &FeatureNormalization::deviation_epsilon)
      .field("padValue", &FeatureNormalization::pad_value)
      .field("correction", &FeatureNormalization::correction)
      .field("padFrameCount", &FeatureNormalization::pad_frame_count);
  value_object<PowerToDbOptions>("PowerToDbParams")
      .field("ref", &PowerToDbOptions::reference)
      .field("amin", &PowerToDbOptions::min_power)
      .field("topDb", &PowerToDbOptions::top_db);
}

}  // namespace

EMSCRIPTEN_BINDINGS(audio_features) {
  RegisterTypes();
  function(
      "melSpectrogram(params)", +[](const MelSpectrogramOptions& options) {
        const Operands operands;
        return FinishCall(
            MelSpectrogram(operands.input, operands.GetWindow(), options, operands.GetTableCache(), GetOutput(0)));
      });
  function(
      "parakeetLogMel(params)", +[](const MelSpectrogramOptions& options) {
        const Operands operands;
        return FinishCall(ParakeetLogMel(operands.input, options, operands.GetTableCache(), GetOutput(0)));
      });
  function(
      "whisperLogMel(params)", +[](const WhisperOptions& options) {
        const Operands operands;
        return FinishCall(WhisperLogMel(operands.input, options, operands.GetTableCache(), GetOutput(0)));
      });
  function(
      "kaldiFbank(params)", +[](const KaldiFbankOptions& options) {
        const Operands operands;
        return FinishCall(KaldiFbank(operands.input, options, operands.GetTableCache(), GetOutput(0)));
      });
  function(
      "kaldiFbankRange(params, offset, size, firstStart, frameCount)",
      +[](const KaldiFbankOptions& options, int32_t offset, int32_t size, int32_t first_start, int32_t frame_count) {
        const Operands operands;
        return FinishCall(KaldiFbankRange(Signal(operands.input, offset, size), first_start, frame_count, options,
                                          operands.GetTableCache(), GetOutput(0)));
      });
  function(
      "astFbank(params, astParams)", +[](const KaldiFbankOptions& options, const AstOptions& ast) {
        const Operands operands;
        return FinishCall(AstFbank(operands.input, options, ast, operands.GetTableCache(), GetOutput(0)));
      });
  function(
      "powerToDb(params)",
      +[](const PowerToDbOptions& options) { return FinishCall(PowerToDb(GetInput(0), options, GetOutput(0))); });
  function(
      "normalizeFeatures(params)", +[](const FeatureNormalization& options) {
        return FinishCall(NormalizeFeatures(GetInput(0), options, GetOutput(0)));
      });
}

}  // namespace tensorlane::audio
