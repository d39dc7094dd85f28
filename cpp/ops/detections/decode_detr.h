#pragma once

#include <cstdint>

#include "core/source.h"
#include "core/transform.h"
#include "ops/detections/results.h"

namespace tensorlane::detections {

enum class DetrActivation : int32_t { kSoftmax, kSigmoid };

struct DetrParams {
  Transform transform;
  double score_threshold;
  DetrActivation activation;
};

// transformers' `post_process_object_detection`. Both inputs are float, and `logits` decides the results' dtype.
Status DecodeDetr(const Source& logits, const Source& boxes, const DetrParams& params, const DetectionSinks& sinks);

}  // namespace tensorlane::detections
