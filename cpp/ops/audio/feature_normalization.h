#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::audio {

// (x - mean) / (sqrt(variance + epsilon) + deviation_epsilon), where `correction` is NumPy's `ddof`.
struct FeatureNormalization {
  double epsilon;
  double deviation_epsilon;
  double pad_value;
  int32_t correction;
  int32_t pad_frame_count;
};

// Normalizes float [frames] or [frames, features] over its frames, as float32, and appends the padding frames.
Status NormalizeFeatures(const Source& x, const FeatureNormalization& options, Sink y);

}  // namespace tensorlane::audio
