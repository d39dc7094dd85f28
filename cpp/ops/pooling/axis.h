#pragma once

#include <algorithm>
#include <cstdint>

#include "core/dims.h"
#include "core/range.h"

namespace tensorlane::pooling {

// The values of i in [0, count) for which `start + i * step` is in [0, limit).
Range FindIndicesInBounds(int64_t start, int64_t step, int64_t count, int64_t limit);

// The windows along one axis. Kernel element k of window w has input index `origin + w * stride + k * dilation`, and
// is valid if that is in [0, input_size); otherwise it is padding. Batch and channels are identity axes.
struct Axis {
  int64_t input_size;
  int64_t output_size;
  int64_t kernel_size;
  int64_t stride;
  int64_t dilation;
  int64_t origin;

  static Axis CreateIdentity(int64_t size) { return {size, size, 1, 1, 1, 0}; }
  bool IsIdentity() const { return kernel_size == 1 && stride == 1 && origin == 0 && output_size == input_size; }

  int64_t GetWindowExtent() const { return (kernel_size - 1) * dilation + 1; }
  int64_t GetWindowStart(int64_t window) const { return origin + window * stride; }
  // The distance from the start of the first window to the end of the last one.
  int64_t GetSpan() const { return (output_size - 1) * stride + GetWindowExtent(); }
  Range GetInputRange() const { return {std::max<int64_t>(origin, 0), std::min(origin + GetSpan(), input_size)}; }

  // The number of padding elements that the windows cover at each end.
  int64_t GetBeginPadding() const { return std::max<int64_t>(-origin, 0); }
  int64_t GetEndPadding() const { return std::max<int64_t>(origin + GetSpan() - input_size, 0); }
  bool IsPadded() const { return origin < 0 || origin + GetSpan() > input_size; }
  // Padding may be materialized while GetSpan() is at most this. Otherwise each window is clipped.
  int64_t GetMaxPaddedSpan() const { return 4 * std::max(input_size, output_size) + 32; }

  Range GetValidKernelRange(int64_t window) const {
    return FindIndicesInBounds(GetWindowStart(window), dilation, kernel_size, input_size);
  }
  // Excludes the leading and trailing kernel elements that are padding in every window. May be empty.
  Range GetUsedKernelRange() const {
    const int64_t last_offset = (output_size - 1) * stride;
    return FindIndicesInBounds(origin + last_offset, dilation, kernel_size, input_size + last_offset);
  }
  int64_t GetMaxValidKernelSize() const { return std::min(kernel_size, CeilDiv(input_size, dilation)); }
  // The windows without padding.
  Range GetInteriorWindows() const {
    return FindIndicesInBounds(origin, stride, output_size, input_size - GetWindowExtent() + 1);
  }

  // The same windows over a slice of the input. An unused stride or dilation becomes 1, so that it cannot overflow an
  // address.
  Axis RestrictToInputRange(Range range) const {
    return {.input_size = range.size(),
            .output_size = output_size,
            .kernel_size = kernel_size,
            .stride = output_size > 1 ? stride : 1,
            .dilation = kernel_size > 1 ? dilation : 1,
            .origin = origin - range.begin};
  }
  void SliceOutput(Range range) {
    origin = GetWindowStart(range.begin);
    output_size = range.size();
  }
  void SliceKernel(Range range) {
    origin += range.begin * dilation;
    kernel_size = range.size();
  }
};

// The axes of a tensor or of a tile, outermost first.
struct Axes {
  int rank = 0;
  Axis axes[kMaxRank];

  Axis& operator[](int axis) { return axes[axis]; }
  const Axis& operator[](int axis) const { return axes[axis]; }
  void push_back(const Axis& axis) { axes[rank++] = axis; }
};

}  // namespace tensorlane::pooling
