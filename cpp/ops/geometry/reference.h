// Scalar reference implementations, for the fuzzer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "ops/geometry/point.h"
#include "ops/geometry/warp_image.h"

namespace tensorlane::geometry::reference {

// `m` is a row-major 3 x 3 matrix.
inline Point ApplyMatrix(const std::vector<double>& m, Point point) {
  const Point numerator{m[0] * point.x + m[1] * point.y + m[2], m[3] * point.x + m[4] * point.y + m[5]};
  return numerator * (1 / (m[6] * point.x + m[7] * point.y + m[8]));
}

// The inverse, up to a factor.
inline std::vector<double> ComputeAdjugate(const std::vector<double>& m) {
  return {m[4] * m[8] - m[5] * m[7], m[2] * m[7] - m[1] * m[8], m[1] * m[5] - m[2] * m[4],
          m[5] * m[6] - m[3] * m[8], m[0] * m[8] - m[2] * m[6], m[2] * m[3] - m[0] * m[5],
          m[3] * m[7] - m[4] * m[6], m[1] * m[6] - m[0] * m[7], m[0] * m[4] - m[1] * m[3]};
}

inline double ComputeWeight(WarpFilter filter, double distance) {
  if (filter == WarpFilter::kLinear) return std::max(0.0, 1 - distance);
  if (distance <= 1) return (1.25 * distance - 2.25) * distance * distance + 1;
  return distance < 2 ? -0.75 * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

// The unrounded value of `channel`, in RGB order, at `position`.
inline double SampleImage(const std::vector<uint8_t>& pixels, const ImageLayout& layout, const WarpOptions& options,
                          Point position, int channel) {
  const bool is_last = channel == layout.channel_count - 1;
  if (channel == 3 && !layout.has_alpha) return 255;
  const int byte = layout.is_bgr && !is_last ? 2 - channel : channel;
  double sum = 0;
  for (int row = -1; row <= 2; ++row) {
    for (int column = -1; column <= 2; ++column) {
      const Point tap{std::floor(position.x) + column, std::floor(position.y) + row};
      const Point nearest{std::clamp(tap.x, 0.0, layout.width - 1.0), std::clamp(tap.y, 0.0, layout.height - 1.0)};
      int value =
          pixels[static_cast<size_t>(nearest.y * layout.stride_bytes + nearest.x * layout.channel_count) + byte];
      if (options.border == WarpBorder::kConstant && nearest != tap) {
        value = is_last && layout.has_alpha ? 255 : options.pad_value;
      }
      sum += value * ComputeWeight(options.filter, std::abs(tap.x - position.x)) *
             ComputeWeight(options.filter, std::abs(tap.y - position.y));
    }
  }
  return std::clamp(sum, 0.0, 255.0);
}

// The 8-connected regions of `mask`, by flood fill.
inline std::vector<std::vector<GridPoint>> FindRegions(std::vector<bool> mask, int64_t width, int64_t height) {
  std::vector<std::vector<GridPoint>> regions;
  for (int64_t seed = 0; seed < width * height; ++seed) {
    if (!mask[seed]) continue;
    mask[seed] = false;
    std::vector<GridPoint>& region = regions.emplace_back(1, GridPoint{seed % width, seed / width});
    for (size_t i = 0; i < region.size(); ++i) {
      for (int neighbor = 0; neighbor < 9; ++neighbor) {
        const GridPoint point = region[i] + GridPoint{neighbor % 3 - 1, neighbor / 3 - 1};
        if (point.x < 0 || point.x >= width || point.y < 0 || point.y >= height) continue;
        if (mask[point.y * width + point.x]) region.push_back(point);
        mask[point.y * width + point.x] = false;
      }
    }
  }
  return regions;
}

// The short side of the minimum-area rectangle around `points`, of which the first is first in raster order. It tries
// every hull edge, found by gift wrapping.
inline double ComputeShortSide(const std::vector<GridPoint>& points) {
  if (points.size() == 1) return 0;
  double best_area = std::numeric_limits<double>::infinity();
  double best_alignment = 0;
  double short_side = 0;
  GridPoint start = points[0];
  do {
    GridPoint edge{};
    for (const GridPoint point : points) {
      const int64_t turn = Cross(edge, point - start);
      if (turn < 0 || (turn == 0 && Dot(point - start, point - start) > Dot(edge, edge))) edge = point - start;
    }
    Range along;
    int64_t across = 0;
    for (const GridPoint point : points) {
      along = {std::min(along.begin, Dot(edge, point - start)), std::max(along.end, Dot(edge, point - start))};
      across = std::max(across, Cross(edge, point - start));
    }
    const auto squared_length = static_cast<double>(Dot(edge, edge));
    const double area = static_cast<double>(along.size() * across) / squared_length;
    const double alignment =
        static_cast<double>(std::max(std::abs(edge.x), std::abs(edge.y))) / std::sqrt(squared_length);
    if (area < best_area || (area == best_area && alignment > best_alignment)) {
      best_area = area;
      best_alignment = alignment;
      short_side = static_cast<double>(std::min(along.size(), across)) / std::sqrt(squared_length);
    }
    start = start + edge;
  } while (start != points[0]);
  return short_side;
}

}  // namespace tensorlane::geometry::reference
