#include "ops/detections/decode_yolo.h"
#include "ops/detections/nms.h"
#include "wasm/call.h"
#include "wasm/transform_binding.h"

namespace tensorlane::detections {

EMSCRIPTEN_BINDINGS(detections) {
  RegisterTransform();
  register_optional<double>();
  register_optional<int32_t>();

  value_object<NmsParams>("NmsParams")
      .field("iouThreshold", &NmsParams::iou_threshold)
      .field("scoreThreshold", &NmsParams::score_threshold)
      .field("maxDetections", &NmsParams::max_detections);
  function(
      "nms(params)", +[](const NmsParams& params) {
        return FinishCall(Nms(GetInput(0), GetInput(1), GetOptionalInput(2), params, GetOutput(0)));
      });

  enum_<YoloFormat>("YoloFormat")
      .value("v8", YoloFormat::kV8)
      .value("v5", YoloFormat::kV5)
      .value("end2end", YoloFormat::kEndToEnd);
  value_object<YoloParams>("YoloParams")
      .field("scoreThreshold", &YoloParams::score_threshold)
      .field("iouThreshold", &YoloParams::iou_threshold)
      .field("transform", &YoloParams::transform)
      .field("classCount", &YoloParams::class_count)
      .field("format", &YoloParams::format)
      .field("maxDetections", &YoloParams::max_detections)
      .field("agnostic", &YoloParams::agnostic)
      .field("normalized", &YoloParams::normalized);
  function(
      "decodeYolo(params)", +[](const YoloParams& params) {
        return FinishCall(
            DecodeYolo(GetInput(0), params, {GetOutput(0), GetOutput(1), GetOutput(2), GetOutput(3)}, GetOutput(4)));
      });
}

}  // namespace tensorlane::detections
