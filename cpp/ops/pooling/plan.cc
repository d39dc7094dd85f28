#include "ops/pooling/plan.h"

#include <utility>

namespace tensorlane::pooling {
namespace {

Status CheckList(const char* name, const Dims& list, int length, int min_value) {
  TL_REQUIRE(list.size() == length, "{} must have length {} for the spatial axes of x, received length {}", name,
             length, list.size());
  for (const int64_t entry : list) {
    TL_REQUIRE(entry >= min_value, "{} must have entries of at least {}, received {}", name, min_value, list);
  }
  return {};
}

Status CheckOptions(const Dims& shape, const Options& options) {
  TL_REQUIRE(shape.size() >= 3, "x must have rank at least 3 (batch, channels and a spatial axis), received rank {}",
             shape.size());
  const int spatial_rank = shape.size() - 2;
  TL_TRY(CheckList("kernelShape", options.kernel_shape, spatial_rank, 1));
  if (options.strides) TL_TRY(CheckList("strides", *options.strides, spatial_rank, 1));
  if (options.dilations) TL_TRY(CheckList("dilations", *options.dilations, spatial_rank, 1));
  if (options.pads) {
    TL_TRY(CheckList("pads", *options.pads, 2 * spatial_rank, 0));
    for (const int64_t pad : *options.pads) {
      TL_REQUIRE(pad == 0 || options.auto_pad == AutoPad::kNotSet,
                 "pads must be all 0 unless autoPad is \"NOTSET\", received {}", *options.pads);
    }
  }
  TL_REQUIRE(options.storage_order == 0 || options.storage_order == 1, "storageOrder must be 0 or 1, received {}",
             options.storage_order);
  TL_REQUIRE(options.storage_order == 0 || options.layout == Layout::kChannelsFirst,
             "storageOrder must be 0 with layout \"NHWC\", received 1");
  return {};
}

// Sets the `origin` and `output_size` of `axis`, and returns its end padding.
int64_t ResolvePadding(const Options& options, int spatial_axis, Axis& axis) {
  if (options.auto_pad == AutoPad::kSameUpper || options.auto_pad == AutoPad::kSameLower) {
    axis.output_size = CeilDiv(axis.input_size, axis.stride);
    const int64_t total_padding = std::max<int64_t>(0, axis.GetSpan() - axis.input_size);
    axis.origin = -((total_padding + (options.auto_pad == AutoPad::kSameLower)) / 2);
    return total_padding + axis.origin;
  }
  const int64_t begin_pad = options.pads ? (*options.pads)[spatial_axis] : 0;
  const int64_t end_pad = options.pads ? (*options.pads)[options.kernel_shape.size() + spatial_axis] : 0;
  const bool rounds_up = options.ceil_mode && options.auto_pad == AutoPad::kNotSet;
  const int64_t max_offset =
      axis.input_size + begin_pad + end_pad - axis.GetWindowExtent() + (rounds_up ? axis.stride - 1 : 0);
  axis.origin = -begin_pad;
  axis.output_size = max_offset < 0 ? 0 : max_offset / axis.stride + 1;
  if (rounds_up && axis.output_size > 0 && axis.GetWindowStart(axis.output_size - 1) >= axis.input_size) {
    --axis.output_size;
  }
  return end_pad;
}

// The sum of floor((start + i * step) / divisor) for i in [0, count), in logarithmic time.
uint64_t ComputeFloorSum(uint64_t count, uint64_t start, uint64_t step, uint64_t divisor) {
  uint64_t sum = 0;
  while (count > 0) {
    sum += count * (count - 1) / 2 * (step / divisor) + count * (start / divisor);
    step %= divisor;
    const uint64_t end = step * count + start % divisor;
    count = end / divisor;
    start = end % divisor;
    std::swap(step, divisor);
  }
  return sum;
}

// Does not iterate over the windows, of which there may be 2^31.
bool HasValidElementInEveryWindow(const Axis& axis) {
  if (axis.input_size == 0 || axis.origin + axis.GetWindowExtent() <= 0) return false;
  if (axis.GetWindowStart(axis.output_size - 1) >= axis.input_size) return false;
  if (axis.dilation <= axis.input_size) return true;
  // A window that starts in the padding skips the whole input if start % dilation >= input_size, that is, if adding
  // dilation - input_size to its start increases start / dilation.
  const int64_t window_count = FindIndicesInBounds(axis.origin, axis.stride, axis.output_size, 0).begin;
  const int64_t start = axis.origin % axis.dilation + axis.dilation;
  return ComputeFloorSum(window_count, start + axis.dilation - axis.input_size, axis.stride, axis.dilation) ==
         ComputeFloorSum(window_count, start, axis.stride, axis.dilation);
}

bool IsGlobal(const Plan& plan, int index) {
  const Axis& axis = plan.axes[index];
  return axis.output_size == 1 && axis.origin == 0 && axis.kernel_size == axis.input_size && axis.dilation == 1 &&
         plan.end_pads[index] == 0;
}

// Lengthens the vector loops by merging adjacent identity axes, and the trailing axes of a global pooling.
void MergeAxes(Plan& plan) {
  Axes& axes = plan.axes;
  int rank = 1;
  for (int i = 1; i < axes.rank; ++i) {
    if (axes[i].IsIdentity() && axes[i].input_size == 1) continue;
    if (axes[i].IsIdentity() && axes[rank - 1].IsIdentity()) {
      axes[rank - 1] = Axis::CreateIdentity(axes[rank - 1].input_size * axes[i].input_size);
    } else {
      plan.end_pads[rank] = plan.end_pads[i];
      axes[rank++] = axes[i];
    }
  }
  for (; rank > 2 && IsGlobal(plan, rank - 1) && IsGlobal(plan, rank - 2); --rank) {
    const int64_t size = axes[rank - 2].input_size * axes[rank - 1].input_size;
    axes[rank - 2] = {
        .input_size = size, .output_size = 1, .kernel_size = size, .stride = size, .dilation = 1, .origin = 0};
  }
  axes.rank = rank;
}

Status AddAxes(const Dims& shape, const Options& options, Plan& plan) {
  const int first_spatial_axis = options.layout == Layout::kChannelsFirst ? 2 : 1;
  for (int i = 0; i < shape.size(); ++i) {
    Axis axis = Axis::CreateIdentity(shape[i]);
    int64_t end_pad = 0;
    if (const int spatial_axis = i - first_spatial_axis; spatial_axis >= 0 && spatial_axis < shape.size() - 2) {
      axis.kernel_size = options.kernel_shape[spatial_axis];
      if (options.strides) axis.stride = (*options.strides)[spatial_axis];
      if (options.dilations) axis.dilation = (*options.dilations)[spatial_axis];
      end_pad = ResolvePadding(options, spatial_axis, axis);
      TL_REQUIRE(axis.output_size > 0,
                 "kernelShape must fit in axis {} of x, received a window extent of {} for size {} with pads [{}, {}]",
                 i, axis.GetWindowExtent(), axis.input_size, -axis.origin, end_pad);
      TL_REQUIRE(HasValidElementInEveryWindow(axis),
                 "every window on axis {} of x must contain a non-padding element, received pads [{}, {}] for size "
                 "{}, kernelShape {} and dilation {}",
                 i, -axis.origin, end_pad, axis.input_size, axis.kernel_size, axis.dilation);
    }
    plan.axes.push_back(axis);
    plan.end_pads[i] = end_pad;
    plan.output_shape.push_back(axis.output_size);
  }
  return {};
}

}  // namespace

Status InitializePlan(const Dims& shape, const Options& options, DType dtype, Sink& output, Plan& plan) {
  TL_TRY(CheckOptions(shape, options));
  TL_TRY(AddAxes(shape, options, plan));
  TL_TRY(output.Open(dtype, plan.output_shape));
  if (output.count() > 0) MergeAxes(plan);
  return {};
}

}  // namespace tensorlane::pooling
