#include "ops/detections/decode_detr.h"
#include "wasm/call.h"
#include "wasm/transform_binding.h"

namespace tensorlane::detections {

EMSCRIPTEN_BINDINGS(detr) {
  RegisterTransform();
  enum_<DetrActivation>("DetrActivation")
      .value("softmax", DetrActivation::kSoftmax)
      .value("sigmoid", DetrActivation::kSigmoid);
  value_object<DetrParams>("DetrParams")
      .field("transform", &DetrParams::transform)
      .field("scoreThreshold", &DetrParams::score_threshold)
      .field("activation", &DetrParams::activation);
  function(
      "decodeDetr(params)", +[](const DetrParams& params) {
        return FinishCall(
            DecodeDetr(GetInput(0), GetInput(1), params, {GetOutput(0), GetOutput(1), GetOutput(2), GetOutput(3)}));
      });
}

}  // namespace tensorlane::detections
