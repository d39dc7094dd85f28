#include "ops/geometry/decode_text_boxes.h"
#include "wasm/call.h"
#include "wasm/transform_binding.h"

namespace tensorlane::geometry {

EMSCRIPTEN_BINDINGS(text_boxes) {
  RegisterTransform();
  value_object<TextBoxOptions>("TextBoxOptions")
      .field("threshold", &TextBoxOptions::threshold)
      .field("boxThreshold", &TextBoxOptions::box_threshold)
      .field("unclipRatio", &TextBoxOptions::unclip_ratio)
      .field("transform", &TextBoxOptions::transform);
  function(
      "decodeTextBoxes(options)", +[](const TextBoxOptions& options) {
        return FinishCall(DecodeTextBoxes(GetInput(0), options, GetOutput(0), GetOutput(1)));
      });
}

}  // namespace tensorlane::geometry
