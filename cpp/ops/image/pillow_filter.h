#pragma once

#include <cstddef>

#include "ops/image/band.h"
#include "ops/image/geometry.h"
#include "ops/image/kernels/weights.h"
#include "ops/image/pixel_options.h"

namespace tensorlane::image {

// Input pixels per output pixel. Pillow stores the input size as a float.
inline double ComputePillowStep(const AxisGeometry& axis) {
  return static_cast<double>(static_cast<float>(axis.cropped_size)) / static_cast<double>(axis.resized_size);
}

// One of Pillow's convolution filters on one axis. Each output is a weighted sum of a window of inputs.
class PillowFilter {
 public:
  PillowFilter(Filter filter, const AxisGeometry& axis);

  // An upper bound on the size of a window.
  size_t max_tap_count() const { return max_tap_count_; }

  // Whether consecutive windows start an even number of inputs apart, except at the edges.
  bool HasEvenStep() const { return has_even_step_; }

  // The number of outputs after which the windows repeat, an even number of inputs later, apart from rounding errors
  // and the edges. It is 1 if they do not repeat within the axis.
  size_t period() const { return period_; }

  IndexRange GetWindow(size_t output) const;
  FilterKernel GetKernel(size_t output) const { return {shape_, GetCenter(output), inverse_scale_}; }

 private:
  double GetCenter(size_t output) const { return (static_cast<int32_t>(output) + 0.5) * step_; }

  KernelShape shape_;
  double input_size_;
  double step_;
  double support_;
  double inverse_scale_;
  size_t max_tap_count_;
  size_t period_;
  bool has_even_step_;
};

}  // namespace tensorlane::image
