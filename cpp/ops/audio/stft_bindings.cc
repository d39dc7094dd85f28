#include "ops/audio/center_pad_mode_binding.h"
#include "ops/audio/istft.h"
#include "ops/audio/operand_binding.h"
#include "ops/audio/stft.h"
#include "wasm/call.h"

namespace tensorlane::audio {

EMSCRIPTEN_BINDINGS(audio_stft) {
  RegisterCenterPadMode();
  register_optional<int32_t>();
  value_object<StftOptions>("StftParams")
      .field("nFft", &StftOptions::fft_length)
      .field("hopLength", &StftOptions::hop_length)
      .field("padMode", &StftOptions::pad_mode)
      .field("center", &StftOptions::center);
  value_object<IstftOptions>("IstftParams")
      .field("nFft", &IstftOptions::fft_length)
      .field("hopLength", &IstftOptions::hop_length)
      .field("length", &IstftOptions::length)
      .field("center", &IstftOptions::center);

  function(
      "stft(params)", +[](const StftOptions& options) {
        const Operands operands;
        return FinishCall(Stft(operands.input, operands.GetWindow(), options, operands.GetTableCache(), GetOutput(0)));
      });
  function(
      "istft(params)", +[](const IstftOptions& options) {
        const Operands operands;
        return FinishCall(Istft(operands.input, operands.GetWindow(), options, operands.GetTableCache(), GetOutput(0)));
      });
}

}  // namespace tensorlane::audio
