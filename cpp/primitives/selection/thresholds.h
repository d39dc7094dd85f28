// Converts a double threshold to `T` with directed rounding, so that a comparison in `T` has the same result as in
// double.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

namespace tensorlane::inline selection {

// The smallest T above `value`, or `value` if there is none.
template <class T>
T GetNextAbove(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value + (value < std::numeric_limits<T>::max() ? 1 : 0);
  } else {
    return std::nextafter(value, std::numeric_limits<T>::infinity());
  }
}

// x >= value if and only if x >= RoundUpTo<T>(value).
template <class T>
T RoundUpTo(double value) {
  const T nearest = static_cast<T>(value);
  return nearest < value ? GetNextAbove(nearest) : nearest;
}

// x > value if and only if x > RoundDownTo<T>(value).
template <class T>
T RoundDownTo(double value) {
  return -RoundUpTo<T>(-value);
}

}  // namespace tensorlane::inline selection
