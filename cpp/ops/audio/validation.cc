#include "ops/audio/validation.h"

#include <cfloat>
#include <cmath>

namespace tensorlane::audio {

Status RequireInRange(const char* name, double value, double min_value, double max_value) {
  TL_REQUIRE(value >= min_value && value <= max_value, "{} must be from {} to {}, received {}", name, min_value,
             max_value, value);
  return {};
}

Status RequirePositive(const char* name, double value) {
  TL_REQUIRE(value > 0 && value <= DBL_MAX, "{} must be positive and finite, received {}", name, value);
  return {};
}

Status RequireFinite(const char* name, double value) {
  TL_REQUIRE(std::abs(value) <= FLT_MAX, "{} must be finite in float32, received {}", name, value);
  return {};
}

Status ValidateWindow(const Source& window, int32_t fft_length) {
  const Dims& shape = window.shape();
  TL_REQUIRE(shape.size() == 1 && shape[0] >= 1 && shape[0] <= fft_length,
             "window must be 1-D with 1 to {} (nFft) weights, received shape {}", fft_length, shape);
  return {};
}

}  // namespace tensorlane::audio
