#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "simd/scalar_math.h"

namespace tensorlane::detections {

inline double ComputeSigmoid(double logit) { return 1 / (1 + Exp(-logit)); }

// A logit below which no sigmoid exceeds `score_threshold`, with a margin for float32 rounding.
inline double ComputeMinLogit(double score_threshold) {
  if (score_threshold < std::numeric_limits<float>::min()) return -std::numeric_limits<double>::infinity();
  const double score = std::min(score_threshold, 1.0) * (1 - 1e-4);
  return Log(score / (1 - score));
}

}  // namespace tensorlane::detections
