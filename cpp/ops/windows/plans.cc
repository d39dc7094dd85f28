#include "ops/windows/plans.h"

#include "core/validation.h"

namespace tensorlane::windows {
namespace {

Status ValidateWindows(Windows windows) {
  TL_TRY(RequireAtLeast("width", windows.width, 1));
  return RequireAtLeast("step", windows.step, 1);
}

}  // namespace

Expected<Dims> PlanSlidingWindow(const Dims& input_shape, Windows windows, int32_t axis, bool pads_end) {
  TL_REQUIRE(input_shape.size() == 1, "x must be 1-D (unfold takes any rank), received shape {}", input_shape);
  TL_REQUIRE(axis == 0 || axis == -1, "axis must be 0 or -1, received {}", axis);
  TL_TRY(ValidateWindows(windows));
  const int64_t count =
      pads_end ? CeilDiv<int64_t>(input_shape[0], windows.step) : CountWindows(input_shape[0], windows);
  Dims shape{count};
  if (count > 0) shape.push_back(windows.width);
  return shape;
}

Expected<Dims> PlanUnfold(const Dims& input_shape, Windows windows, int32_t axis) {
  TL_TRY(ResolveAxis(input_shape.size(), &axis));
  TL_TRY(ValidateWindows(windows));
  TL_REQUIRE(windows.width <= input_shape[axis], "width must be at most {}, the size of axis {}, received {}",
             input_shape[axis], axis, windows.width);
  Dims shape = input_shape;
  shape[axis] = CountWindows(input_shape[axis], windows);
  shape.push_back(windows.width);
  return shape;
}

Expected<Dims> PlanPad(const Dims& input_shape, const Dims& pads, PadMode mode) {
  const int rank = input_shape.size();
  TL_REQUIRE(pads.size() == 2 * rank, "pads must have {} entries for rank {} (all begins, then all ends), received {}",
             2 * rank, rank, pads);
  Dims shape;
  for (int axis = 0; axis < rank; ++axis) {
    TL_REQUIRE(pads[axis] >= 0 && pads[rank + axis] >= 0, "pads must not be negative, received {}", pads);
    shape.push_back(pads[axis] + input_shape[axis] + pads[rank + axis]);
    TL_REQUIRE(input_shape[axis] > 0 || shape.back() == 0 || mode == PadMode::kConstant,
               "mode must be \"constant\" to pad an empty axis, received pads {} for shape {}", pads, input_shape);
  }
  return shape;
}

}  // namespace tensorlane::windows
