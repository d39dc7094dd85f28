#pragma once

#include <array>
#include <cstdint>

namespace tensorlane::geometry {

// A point or a vector in image coordinates: x grows to the right, and y downward.
template <class T>
struct BasicPoint {
  T x;
  T y;

  BasicPoint operator+(BasicPoint other) const { return {x + other.x, y + other.y}; }
  BasicPoint operator-(BasicPoint other) const { return {x - other.x, y - other.y}; }
  BasicPoint operator*(T factor) const { return {x * factor, y * factor}; }
  bool operator==(const BasicPoint&) const = default;
};

using Point = BasicPoint<double>;
// Products of the coordinates of one map are exact in 64 bits.
using GridPoint = BasicPoint<int64_t>;

// Corners in cyclic order.
using Quad = std::array<Point, 4>;

template <class T>
T Dot(BasicPoint<T> a, BasicPoint<T> b) {
  return a.x * b.x + a.y * b.y;
}

// Positive if `b` is clockwise from `a` on screen.
template <class T>
T Cross(BasicPoint<T> a, BasicPoint<T> b) {
  return a.x * b.y - a.y * b.x;
}

}  // namespace tensorlane::geometry
