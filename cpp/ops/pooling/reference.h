// A reference implementation of pooling geometry, which enumerates every element of every window.
#pragma once

#include <optional>
#include <vector>

#include "ops/pooling/plan.h"

namespace tensorlane::testing {

struct ReferenceAxis {
  // For each window: its non-padding input indices, and its element count with padding but without ceil_mode overhang.
  std::vector<std::vector<int64_t>> valid_indices;
  std::vector<int64_t> padded_kernel_size;
};

// Empty if there is no window, or one contains only padding. The caller keeps the number of windows small.
inline std::optional<ReferenceAxis> ComputeReferenceAxis(int64_t size, int64_t kernel_size, int64_t stride,
                                                         int64_t dilation, int64_t begin, int64_t end,
                                                         pooling::AutoPad auto_pad, bool ceil_mode) {
  using enum pooling::AutoPad;
  const int64_t extent = (kernel_size - 1) * dilation + 1;
  const bool is_same_padding = auto_pad == kSameUpper || auto_pad == kSameLower;
  if (is_same_padding) {
    const int64_t total_padding = std::max<int64_t>(0, (size - 1) / stride * stride + extent - size);
    begin = auto_pad == kSameUpper ? total_padding / 2 : total_padding - total_padding / 2;
    end = total_padding - begin;
  }
  const int64_t overhang = ceil_mode && auto_pad == kNotSet ? stride - 1 : 0;
  ReferenceAxis axis;
  for (int64_t start = -begin; is_same_padding ? start + begin < size : start + extent <= size + end + overhang;
       start += stride) {
    const bool is_last = start + stride + extent > size + end + overhang;
    if (ceil_mode && auto_pad == kNotSet && is_last && start >= size) break;
    std::vector<int64_t>& valid_indices = axis.valid_indices.emplace_back();
    for (int64_t index = 0; index < size; ++index) {
      if (index >= start && index < start + extent && (index - start) % dilation == 0) valid_indices.push_back(index);
    }
    if (valid_indices.empty()) return std::nullopt;
    axis.padded_kernel_size.push_back(std::min(kernel_size, (size + end - 1 - start) / dilation + 1));
  }
  if (axis.valid_indices.empty()) return std::nullopt;
  return axis;
}

struct ReferenceWindow {
  std::vector<int64_t> indices = {0};
  long double padded_kernel_size = 1;
};

// Calls visit(window) for each window in order.
template <class Visit>
void ForEachReferenceWindow(const Dims& shape, const std::vector<ReferenceAxis>& axes, const Visit& visit, int axis = 0,
                            const ReferenceWindow& outer = {}) {
  if (axis == shape.size()) return visit(outer);
  for (size_t i = 0; i < axes[axis].valid_indices.size(); ++i) {
    ReferenceWindow window = {{}, outer.padded_kernel_size * axes[axis].padded_kernel_size[i]};
    window.indices.reserve(outer.indices.size() * axes[axis].valid_indices[i].size());
    for (int64_t outer_index : outer.indices) {
      for (int64_t index : axes[axis].valid_indices[i]) window.indices.push_back(outer_index * shape[axis] + index);
    }
    ForEachReferenceWindow(shape, axes, visit, axis + 1, window);
  }
}

}  // namespace tensorlane::testing
