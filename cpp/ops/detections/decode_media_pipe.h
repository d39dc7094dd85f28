#pragma once

#include "core/dims.h"
#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"
#include "core/transform.h"

namespace tensorlane::detections {

struct MediaPipeParams {
  Transform transform;
  double score_threshold;
  double iou_threshold;
};

struct MediaPipeSinks {
  Sink boxes;
  Sink scores;
  Sink keypoints;
};

// Decodes SSD anchors and applies weighted non-maximum suppression, in float64. Both inputs are float, and
// `regressions` decides the results' dtype.
Status DecodeMediaPipe(const Source& regressions, const Source& logits, const Dims& strides,
                       const MediaPipeParams& params, const MediaPipeSinks& sinks);

}  // namespace tensorlane::detections
