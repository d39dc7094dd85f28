#include "ops/audio/window_function.h"

#include "primitives/fft/roots_of_unity.h"
#include "simd/scalar_math.h"

namespace tensorlane::audio {
namespace {

double ComputeWeight(WindowFunction function, size_t index, size_t length) {
  constexpr double kPoveyExponent = 0.85;
  if (length == 1 || function == WindowFunction::kRectangular) return 1;
  const double cosine = ComputeRootOfUnity(index, function == WindowFunction::kPeriodicHann ? length : length - 1).re;
  if (function == WindowFunction::kHamming) return 0.54 - 0.46 * cosine;
  const double hann = 0.5 - 0.5 * cosine;
  return function == WindowFunction::kPovey && hann > 0 ? Exp(kPoveyExponent * Log(hann)) : hann;
}

}  // namespace

void ComputeWindow(WindowFunction function, std::span<float> weights) {
  for (size_t i = 0; i < weights.size(); ++i)
    weights[i] = static_cast<float>(ComputeWeight(function, i, weights.size()));
}

}  // namespace tensorlane::audio
