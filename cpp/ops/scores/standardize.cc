#include "ops/scores/standardize.h"

#include <cmath>

#include "primitives/reduction/normalization.h"

namespace tensorlane::scores {

Status Standardize(const Source& x, int32_t axis, double epsilon, bool normalizes_variance, Sink y) {
  TL_REQUIRE(epsilon >= 0 && std::isfinite(epsilon), "epsilon must be finite and at least 0, received {}", epsilon);
  const NormalizationKind kind = normalizes_variance ? NormalizationKind::kMeanVariance : NormalizationKind::kMean;
  return NormalizeAlongAxis(x, axis, {.kind = kind, .epsilon = epsilon}, y);
}

}  // namespace tensorlane::scores
