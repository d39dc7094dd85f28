#pragma once

#include <cstdint>
#include <optional>

#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"

namespace tensorlane::detections {

struct NmsParams {
  double iou_threshold;
  std::optional<double> score_threshold;
  int32_t max_detections;
};

// Writes the indices of the boxes that are kept, by descending score. All three inputs are numeric.
Status Nms(const Source& boxes, const Source& scores, const std::optional<Source>& classes, const NmsParams& params,
           Sink indices);

}  // namespace tensorlane::detections
