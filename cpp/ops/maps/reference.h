// Reference implementations for the fuzzer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "ops/maps/geometry.h"

namespace tensorlane::maps {

struct ReferenceTap {
  int64_t index;
  double weight;
};

// The input position of output `index`, rounded as PyTorch rounds it for a tensor of T.
template <class T>
double ComputeReferencePosition(const AxisGeometry& axis, int64_t index) {
  const bool is_nearest = axis.mode == ResizeMode::kNearest;
  if (const auto& transform = axis.transform) {
    const double tensor_position =
        (index + 0.5) * transform->image_size / axis.output_size * transform->scale + transform->offset;
    return tensor_position * axis.input_size / transform->tensor_size - 0.5 + (is_nearest ? 0.5 : 0);
  }
  if (axis.align_corners) return axis.output_size > 1 ? T(axis.input_size - 1) / T(axis.output_size - 1) * index : 0;
  const T scale = T(axis.input_size) / T(axis.output_size);
  return is_nearest ? static_cast<float>(scale * index) : scale * (index + T{0.5}) - T{0.5};
}

// The taps of each output, without those of weight 0.
template <class T>
std::vector<std::vector<ReferenceTap>> ComputeReferenceTaps(const AxisGeometry& axis) {
  const double last = axis.input_size - 1;
  std::vector<std::vector<ReferenceTap>> taps(axis.output_size);
  for (size_t i = 0; i < axis.output_size; ++i) {
    const double margin = axis.mode == ResizeMode::kBicubic ? 4 : 0;
    const double position = std::clamp(ComputeReferencePosition<T>(axis, i), -margin, last + margin);
    for (int offset = -1; offset <= 2; ++offset) {
      const double index = std::floor(position) + offset;
      const double x = std::abs(index - position);
      const double cubic = x <= 1 ? (1.25 * x - 2.25) * x * x + 1 : ((-0.75 * x + 3.75) * x - 6) * x + 3;
      const double weight = axis.mode == ResizeMode::kNearest    ? offset == 0
                            : axis.mode == ResizeMode::kBilinear ? std::max(0.0, 1 - x)
                                                                 : cubic;
      if (weight != 0) taps[i].push_back({static_cast<int64_t>(std::clamp(index, 0.0, last)), weight});
    }
  }
  return taps;
}

// Resizes contiguous planes in float64.
template <class T, class Value>
std::vector<double> ComputeReferenceResize(const std::vector<Value>& input, const ResizeGeometry& geometry) {
  const auto x_taps = ComputeReferenceTaps<T>(geometry.x);
  const auto y_taps = ComputeReferenceTaps<T>(geometry.y);
  std::vector<double> output;
  for (size_t plane = 0; plane < input.size(); plane += geometry.x.input_size * geometry.y.input_size) {
    for (const auto& rows : y_taps) {
      for (const auto& columns : x_taps) {
        double sum = 0;
        for (const auto [row, row_weight] : rows) {
          for (const auto [column, weight] : columns) {
            sum += static_cast<double>(input[plane + row * geometry.x.input_size + column]) * row_weight * weight;
          }
        }
        output.push_back(sum);
      }
    }
  }
  return output;
}

}  // namespace tensorlane::maps
