#pragma once

#include <cmath>

#include "core/status.h"

namespace tensorlane::detections {

inline Status ValidateIouThreshold(double threshold) {
  TL_REQUIRE(threshold >= 0 && threshold <= 1, "iouThreshold must be from 0 to 1, received {}", threshold);
  return {};
}

inline Status ValidateScoreThreshold(double threshold) {
  TL_REQUIRE(!std::isnan(threshold), "scoreThreshold must be a number other than NaN, received NaN");
  return {};
}

}  // namespace tensorlane::detections
