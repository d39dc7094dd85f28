#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>

namespace tensorlane::inline interpolation {

// The interpolated value is input[first] * (1 - fraction) + input[second] * fraction.
template <class T>
struct LinearTaps {
  int32_t first;
  int32_t second;  // first + 1, or first if that is the last sample
  T fraction;      // in [0, 1)
};

// The taps at `position` on an axis of `size` samples, where integer positions are sample centers. A position outside
// [0, size - 1] is clamped, as in PyTorch and OpenCV. T is float or double; the caller rounds as its reference does.
template <class T>
constexpr LinearTaps<T> ComputeLinearTaps(T position, int32_t size) {
  assert(size >= 1);
  if (!(position > 0)) return {0, std::min(1, size - 1), 0};
  // Compared in double, which holds every int32 exactly.
  if (static_cast<double>(position) >= size - 1) return {size - 1, size - 1, 0};
  const auto first = static_cast<int32_t>(position);
  return {first, first + 1, position - static_cast<T>(first)};
}

}  // namespace tensorlane::inline interpolation
