#pragma once

#include <cstdint>
#include <optional>

#include "core/source.h"
#include "core/transform.h"
#include "ops/detections/results.h"

namespace tensorlane::detections {

enum class YoloFormat : int32_t { kV8, kV5, kEndToEnd };

struct YoloParams {
  double score_threshold;
  double iou_threshold;
  std::optional<Transform> transform;
  std::optional<int32_t> class_count;
  YoloFormat format;
  int32_t max_detections;
  bool agnostic;
  bool normalized;  // requires `transform`, with its tensor sizes
};

// `output` is float.
Status DecodeYolo(const Source& output, const YoloParams& params, const DetectionSinks& detections, Sink extras);

}  // namespace tensorlane::detections
