#include "ops/maps/geometry.h"

#include <algorithm>
#include <cassert>

#include "core/validation.h"

namespace tensorlane::maps {

double AxisGeometry::ComputeStep() const {
  const double step = static_cast<double>(input_size) / static_cast<double>(output_size);
  return transform ? step * transform->scale * transform->image_size / transform->tensor_size : step;
}

// Costs are about the instructions per vector of outputs.
PassOrder ResizeGeometry::ChoosePassOrder(bool is_input_cached) const {
  const double x_step = x.ComputeStep();
  const double y_step = y.ComputeStep();
  const auto x_tap_count = static_cast<double>(x.GetTapCount());
  const auto y_tap_count = static_cast<double>(y.GetTapCount());
  const double horizontal_cost = (x_step <= 1 ? 6 : 11) + 4 * x_tap_count;
  const double vertical_cost = 3 * y_tap_count;
  // Skipping input rows leaves the horizontal pass few rows per call.
  const double horizontal_row_count = y_step > y_tap_count ? 2 * y_tap_count : y_step;
  const double horizontal_first_cost = horizontal_row_count * horizontal_cost + vertical_cost;
  // A vertical pass over the input also waits for memory.
  const double vertical_first_cost = 1.5 * x_step * vertical_cost + horizontal_cost;
  const double single_pass_cost = (10 + 5 * x_tap_count) * y_tap_count;
  const bool has_single_pass_kernel = y_tap_count == 1 || (y_tap_count == 2 && x_tap_count == 2);
  if (has_single_pass_kernel && single_pass_cost < std::min(vertical_first_cost, horizontal_first_cost)) {
    return PassOrder::kSinglePass;
  }
  if (horizontal_first_cost <= vertical_first_cost) return PassOrder::kHorizontalFirst;
  // A single pass computes while it waits for memory.
  return has_single_pass_kernel && !is_input_cached ? PassOrder::kSinglePass : PassOrder::kVerticalFirst;
}

Expected<ResizeGeometry> PlanResize(const Dims& shape, const ResizeParams& params, ResizeMode mode) {
  const auto input_height = static_cast<size_t>(shape[shape.size() - 2]);
  const auto input_width = static_cast<size_t>(shape.back());
  assert(input_height > 0 && input_width > 0);
  TL_TRY(RequireAtLeast("width", params.width, 1));
  TL_TRY(RequireAtLeast("height", params.height, 1));
  TL_REQUIRE(!params.align_corners || !params.transform, "alignCorners must be false with transform, received true");
  TL_REQUIRE(!params.align_corners || mode != ResizeMode::kNearest,
             "alignCorners must be false with mode \"nearest\", received true");
  ResizeGeometry geometry{{input_width, static_cast<size_t>(params.width), mode, params.align_corners, {}},
                          {input_height, static_cast<size_t>(params.height), mode, params.align_corners, {}}};
  if (params.transform) {
    geometry.x.transform = params.transform->x;
    geometry.y.transform = params.transform->y;
  }
  return geometry;
}

}  // namespace tensorlane::maps
