#include "ops/geometry/min_area_rectangle.h"

#include <cmath>
#include <limits>

namespace tensorlane::geometry {
namespace {

// One step of Andrew's monotone chain. `turn_sign` is 1 for a chain that turns clockwise, and -1 otherwise.
void ExtendChain(ScratchVector<GridPoint>& chain, GridPoint point, int turn_sign) {
  size_t size = chain.size();
  while (size >= 2 && turn_sign * Cross(chain[size - 1] - chain[size - 2], point - chain[size - 1]) <= 0) --size;
  chain.resize(size + 1);
  chain[size] = point;
}

Point ToPoint(GridPoint point) { return {static_cast<double>(point.x), static_cast<double>(point.y)}; }

}  // namespace

Quad RotatedRectangle::GetCorners(double margin) const {
  const Point right = axis * (width / 2 + margin);
  const Point down = Point{-axis.y, axis.x} * (height / 2 + margin);
  return {center - right - down, center + right - down, center + right + down, center - right + down};
}

void RectangleFitter::ComputeHull(std::span<const Run> runs, uint32_t first) {
  hull_.resize(0);
  left_chain_.resize(0);
  int32_t previous_y = -1;
  for (uint32_t i = first; i != Run::kNone; i = runs[i].next) {
    const Run& run = runs[i];
    if (run.y != previous_y) ExtendChain(left_chain_, {run.begin, run.y}, -1);
    if (run.next == Run::kNone || runs[run.next].y != run.y) ExtendChain(hull_, {run.end - 1, run.y}, 1);
    previous_y = run.y;
  }
  // The chains share an end where the first or last row has one pixel.
  for (size_t i = left_chain_.size(); i-- > 0;) {
    if (left_chain_[i] != hull_[hull_.size() - 1] && left_chain_[i] != hull_[0]) hull_.append() = left_chain_[i];
  }
}

RotatedRectangle RectangleFitter::Fit(std::span<const Run> runs, uint32_t first) {
  ComputeHull(runs, first);
  const size_t vertex_count = hull_.size();
  RotatedRectangle best{ToPoint(hull_[0]), {1, 0}, 0, 0};
  if (vertex_count == 1) return best;
  const auto get_next = [&](size_t i) { return i + 1 == vertex_count ? 0 : i + 1; };
  const auto advance_to_extreme = [&](size_t i, GridPoint direction) {
    while (Dot(hull_[get_next(i)] - hull_[i], direction) > 0) i = get_next(i);
    return i;
  };
  // Rotating calipers: one side lies on a hull edge, and the three other extreme vertices only move forward.
  size_t front = 1;
  size_t opposite = 0;
  size_t back = 0;
  double best_area = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < vertex_count; ++i) {
    const GridPoint edge = hull_[get_next(i)] - hull_[i];
    const GridPoint inward{-edge.y, edge.x};
    front = advance_to_extreme(front, edge);
    opposite = advance_to_extreme(i == 0 ? front : opposite, inward);
    back = advance_to_extreme(i == 0 ? opposite : back, edge * -1);
    // These three are multiplied by the edge's length.
    const auto begin = static_cast<double>(Dot(hull_[back] - hull_[i], edge));
    const auto end = static_cast<double>(Dot(hull_[front] - hull_[i], edge));
    const auto depth = static_cast<double>(Dot(hull_[opposite] - hull_[i], inward));
    const auto squared_length = static_cast<double>(Dot(edge, edge));
    const double area = (end - begin) * depth / squared_length;
    if (area > best_area) continue;
    const double length = std::sqrt(squared_length);
    const bool is_steep = std::abs(edge.y) > std::abs(edge.x);
    const GridPoint side = is_steep ? inward : edge;
    const Point axis{std::abs(ToPoint(side).x) / length, ToPoint(side.x < 0 ? side * -1 : side).y / length};
    if (area == best_area && axis.x <= best.axis.x) continue;
    best_area = area;
    const Point diagonal = ToPoint(edge) * (begin + end) + ToPoint(inward) * depth;
    best = {ToPoint(hull_[i]) + Point{diagonal.x / (2 * squared_length), diagonal.y / (2 * squared_length)}, axis,
            (is_steep ? depth : end - begin) / length, (is_steep ? end - begin : depth) / length};
  }
  return best;
}

}  // namespace tensorlane::geometry
