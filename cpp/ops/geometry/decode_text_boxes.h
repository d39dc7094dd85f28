#pragma once

#include <optional>

#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"
#include "core/transform.h"

namespace tensorlane::geometry {

struct TextBoxOptions {
  double threshold;
  double box_threshold;
  double unclip_ratio;
  std::optional<Transform> transform;
};

// Writes `quads` [K, 4, 2] and `scores` [K] in reading order, in float32 unless `probabilities` is float64.
Status DecodeTextBoxes(const Source& probabilities, const TextBoxOptions& options, Sink quads, Sink scores);

}  // namespace tensorlane::geometry
