#include "ops/tensors/slice.h"

#include <algorithm>
#include <cstdlib>

#include "primitives/strided_copy/tensor_copy.h"

namespace tensorlane::tensors {
namespace {

// One entry for each axis of x.
struct SlicePlan {
  Dims shape;
  Dims starts;
  Dims steps;
};

Status RequireEntryCount(const char* name, const Dims& list, int count) {
  TL_REQUIRE(list.size() == count, "{} must have the length of starts, {}, received {}", name, count, list);
  return {};
}

Expected<SlicePlan> PlanSlice(const Dims& input_shape, const SliceOptions& options) {
  const int rank = input_shape.size();
  const int count = options.starts.size();
  TL_REQUIRE(count <= rank, "starts must have at most {} entries, the rank of x, received {}", rank, options.starts);
  TL_TRY(RequireEntryCount("ends", options.ends, count));
  if (options.axes) TL_TRY(RequireEntryCount("axes", *options.axes, count));
  if (options.steps) TL_TRY(RequireEntryCount("steps", *options.steps, count));
  SlicePlan plan;
  plan.shape = input_shape;
  for (int axis = 0; axis < rank; ++axis) {
    plan.starts.push_back(0);
    plan.steps.push_back(1);
  }
  uint32_t used_axes = 0;
  for (int i = 0; i < count; ++i) {
    const auto given_axis = static_cast<int>(options.axes ? (*options.axes)[i] : i);
    TL_REQUIRE(given_axis >= -rank && given_axis < rank, "axes[{}] must be from {} to {}, received {}", i, -rank,
               rank - 1, given_axis);
    const int axis = given_axis < 0 ? given_axis + rank : given_axis;
    TL_REQUIRE(!(used_axes >> axis & 1), "axes must be distinct, received axis {} twice", axis);
    used_axes |= 1U << axis;
    const int64_t step = options.steps ? (*options.steps)[i] : 1;
    TL_REQUIRE(step != 0, "steps[{}] must be non-zero, received 0", i);
    const int64_t size = input_shape[axis];
    if (size == 0) continue;
    const auto resolve_index = [&](int64_t index, int64_t min_index) {
      return std::clamp(index < 0 ? index + size : index, min_index, step > 0 ? size : size - 1);
    };
    const int64_t start = resolve_index(options.starts[i], 0);
    const int64_t end = resolve_index(options.ends[i], step > 0 ? 0 : -1);
    plan.shape[axis] = CeilDiv<int64_t>(std::max<int64_t>(step > 0 ? end - start : start - end, 0), std::abs(step));
    plan.starts[axis] = start;
    plan.steps[axis] = step;
  }
  return plan;
}

}  // namespace

Status Slice(const Source& x, const SliceOptions& options, Sink y) {
  TL_ASSIGN_OR_RETURN(plan, PlanSlice(x.shape(), options));
  TL_TRY(y.Open(x.dtype(), plan.shape));
  if (y.count() == 0) return {};
  const int rank = plan.shape.size();
  StridedLayout view;
  int64_t offset = 0;
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t stride = x.shape().Product(axis + 1, rank);
    offset += plan.starts[axis] * stride;
    view.AppendAxis(plan.shape[axis], plan.steps[axis] * stride, plan.shape.Product(axis + 1, rank));
  }
  CopyView(x, offset, view, y);
  return {};
}

}  // namespace tensorlane::tensors
