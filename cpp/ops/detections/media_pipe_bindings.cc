#include "ops/detections/decode_media_pipe.h"
#include "wasm/call.h"
#include "wasm/transform_binding.h"

namespace tensorlane::detections {

EMSCRIPTEN_BINDINGS(media_pipe) {
  RegisterTransform();
  value_object<MediaPipeParams>("MediaPipeParams")
      .field("transform", &MediaPipeParams::transform)
      .field("scoreThreshold", &MediaPipeParams::score_threshold)
      .field("iouThreshold", &MediaPipeParams::iou_threshold);
  function(
      "decodeMediaPipe(params)", +[](const MediaPipeParams& params) {
        return FinishCall(DecodeMediaPipe(GetInput(0), GetInput(1), GetIntListOperand(2), params,
                                          {GetOutput(0), GetOutput(1), GetOutput(2)}));
      });
}

}  // namespace tensorlane::detections
