// The order and precision of the arithmetic are Pillow's: the last bit of a pixel depends on them.
#include "ops/image/pillow_filter.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

namespace tensorlane::image {
namespace {

KernelShape GetKernelShape(Filter filter) {
  assert(filter <= Filter::kPillowLanczos);
  if (filter == Filter::kPillowBilinear) return KernelShape::kTriangle;
  return filter == Filter::kPillowBicubic ? KernelShape::kCubic : KernelShape::kLanczos;
}

size_t ComputePeriod(const AxisGeometry& axis) {
  auto divisor = static_cast<uint64_t>(axis.cropped_size);
  for (auto rest = static_cast<uint64_t>(axis.resized_size); rest != 0;) divisor = std::exchange(rest, divisor % rest);
  const uint64_t period = axis.resized_size / divisor * (axis.cropped_size / divisor % 2 + 1);
  return std::cmp_less(period, axis.resized_size) && period <= kMaxBandWidth ? period : 1;
}

}  // namespace

PillowFilter::PillowFilter(Filter filter, const AxisGeometry& axis)
    : shape_(GetKernelShape(filter)),
      input_size_(static_cast<double>(axis.cropped_size)),
      step_(ComputePillowStep(axis)),
      support_(std::to_underlying(shape_) * std::max(step_, 1.0)),
      inverse_scale_(1 / std::max(step_, 1.0)),
      max_tap_count_(static_cast<size_t>(std::min(2 * support_ + 2, input_size_))),
      period_(ComputePeriod(axis)),
      has_even_step_(std::floor(step_ / 2) == step_ / 2) {}

IndexRange PillowFilter::GetWindow(size_t output) const {
  const double center = GetCenter(output);
  const auto begin = static_cast<int32_t>(std::clamp(center - support_ + 0.5, 0.0, input_size_ - 1));
  const auto end = static_cast<int32_t>(std::min(center + support_ + 0.5, input_size_));
  return {static_cast<size_t>(begin), static_cast<size_t>(end)};
}

}  // namespace tensorlane::image
