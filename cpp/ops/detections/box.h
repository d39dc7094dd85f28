#pragma once

#include <array>

namespace tensorlane::detections {

// x1, y1, x2, y2. T is float or double.
template <class T>
using Box = std::array<T, 4>;

template <class T>
[[gnu::always_inline]] constexpr Box<T> ConvertCenterToCorners(T center_x, T center_y, T width, T height) {
  return {center_x - width / 2, center_y - height / 2, center_x + width / 2, center_y + height / 2};
}

}  // namespace tensorlane::detections
