#pragma once

#include <cstddef>
#include <limits>

namespace tensorlane::audio {

// y = max(min_output, ln(max(min_input, x + bias)) * scale + offset). NaN and Infinity propagate.
template <class T>
struct LogTransform {
  T bias = 0;
  T min_input = std::numeric_limits<T>::min();  // positive, and for float normal
  T scale = 1;                                  // positive
  T offset = 0;
  T min_output = -std::numeric_limits<T>::infinity();
};

// For float and double. `y` may be `x`.
template <class T>
void ApplyLogTransform(const T* x, size_t count, const LogTransform<T>& transform, T* y);

template <class T>
T ApplyLogTransform(T x, const LogTransform<T>& transform) {
  T values[48 / sizeof(T)] = {x};
  ApplyLogTransform(values, 1, transform, values);
  return values[0];
}

// The maximum of `initial` and the values, or NaN if any is NaN.
template <class T>
T FindMaximum(const T* values, size_t count, T initial);

}  // namespace tensorlane::audio
