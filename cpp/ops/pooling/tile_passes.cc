// The outermost axis is reduced first: its vectors are all full, and it leaves less data for axes that need shuffles.
#include "ops/pooling/tile_passes.h"

#include "ops/pooling/axis_pass.h"

namespace tensorlane::pooling {
namespace {

// Setting up one kernel call takes about as long as copying this many bytes.
constexpr int64_t kCallOverheadBytes = 2048;

// Slices shorter than a vector share one with their neighbors, so their padding is materialized as a gap between
// planes. Returns the size of the gap, or 0 to clip the windows instead.
size_t GetGapBytes(const Axis& axis, size_t slice_bytes, bool needs_copy) {
  if (slice_bytes >= kVectorBytes || !axis.IsPadded() || axis.GetSpan() > axis.GetMaxPaddedSpan()) return 0;
  const int64_t padding = std::max(axis.GetBeginPadding(), axis.GetEndPadding());
  if (needs_copy && 2 * padding * kCallOverheadBytes < axis.input_size * static_cast<int64_t>(slice_bytes)) return 0;
  return RoundUp<size_t>(padding * slice_bytes, kVectorBytes);
}

// Runs `pass` with `gap_bytes` of padding around each output slice. Allocates `pass.output` if it is null.
void RunPassWithGaps(ReductionRunner& runner, size_t gap_bytes, AxisPass& pass) {
  const size_t slice_count = pass.planes.count * pass.axis.output_size;
  pass.output_slice_step = pass.slice_bytes + gap_bytes;
  pass.planes.output_step = pass.axis.output_size * pass.output_slice_step;
  if (!pass.output) pass.output = AllocateWithOverrun(gap_bytes + slice_count * pass.output_slice_step) + gap_bytes;
  RunPass(runner, pass);
  FillIdentity(runner.kernels().identity, pass.output - gap_bytes, gap_bytes, slice_count + 1, pass.output_slice_step);
}

// Whether two axes should be reduced in one pass. That takes a call per plane, unless all rows are evenly spaced.
bool IsPool2x2(const Axis& rows, const Axis& columns, size_t plane_bytes) {
  if (rows.kernel_size != 2 || columns.kernel_size != 2 || rows.IsPadded() || columns.IsPadded()) return false;
  return rows.output_size * rows.stride == rows.input_size || plane_bytes >= kCallOverheadBytes;
}

uint8_t* Reduce2x2(ReductionRunner& runner, const Axis& rows, const Axis& columns, size_t plane_count, size_t row_bytes,
                   const uint8_t* input, uint8_t* output) {
  const size_t slice_bytes = row_bytes / columns.input_size;
  const size_t planes_per_call = rows.output_size * rows.stride == rows.input_size ? plane_count : 1;
  const Loop row_pairs = {planes_per_call * static_cast<size_t>(rows.output_size),
                          static_cast<size_t>(rows.stride) * row_bytes,
                          static_cast<size_t>(columns.output_size) * slice_bytes};
  const size_t output_plane_bytes = rows.output_size * row_pairs.output_step;
  if (!output) output = AllocateWithOverrun(plane_count * output_plane_bytes);
  for (size_t plane = 0; plane < plane_count; plane += planes_per_call) {
    const uint8_t* first_row = input + (plane * rows.input_size + rows.origin) * row_bytes;
    Run2x2Pass(runner, {columns, row_pairs, slice_bytes, first_row, output + plane * output_plane_bytes, slice_bytes},
               rows.dilation * row_bytes);
  }
  return output;
}

}  // namespace

const uint8_t* ReduceAllAxes(ReductionRunner& first_runner, ReductionRunner& later_runner, const Axes& axes,
                             const uint8_t* input, uint8_t* destination) {
  ReductionRunner* runner = &first_runner;
  size_t slice_bytes = first_runner.kernels().element_size;
  int last_pooled_axis = -1;
  for (int i = 0; i < axes.rank; ++i) {
    slice_bytes *= axes[i].input_size;
    if (!axes[i].IsIdentity()) last_pooled_axis = i;
  }
  size_t plane_count = 1;
  size_t gap_bytes = 0;
  for (int i = 0; i <= last_pooled_axis; plane_count *= axes[i++].output_size) {
    Axis axis = axes[i];
    const size_t plane_bytes = slice_bytes;
    slice_bytes /= axis.input_size;
    if (axis.IsIdentity()) continue;

    if (i < last_pooled_axis && IsPool2x2(axis, axes[i + 1], plane_bytes)) {
      input = Reduce2x2(*runner, axis, axes[i + 1], plane_count, slice_bytes, input,
                        i + 1 == last_pooled_axis ? destination : nullptr);
      runner = &later_runner;
      plane_count *= axes[i++].output_size;
      slice_bytes /= axes[i].input_size;
      continue;
    }
    const bool input_has_gaps = gap_bytes > 0;
    if (!input_has_gaps) gap_bytes = GetGapBytes(axis, slice_bytes, true);
    if (!input_has_gaps && gap_bytes > 0) {
      AxisPass copy = {Axis::CreateIdentity(1), {plane_count, plane_bytes, 0}, plane_bytes, input, nullptr, 0};
      RunPassWithGaps(*runner, gap_bytes, copy);
      runner = &later_runner;
      input = copy.output;
    }
    if (gap_bytes > 0) {
      input += axis.origin * static_cast<int64_t>(slice_bytes);
      axis.origin = 0;
      axis.input_size = axis.GetSpan();
    }
    uint8_t* output = i == last_pooled_axis ? destination : nullptr;
    AxisPass pass = {axis, {plane_count, plane_bytes + gap_bytes, 0}, slice_bytes, input, output, 0};
    // The output slices of this pass are the planes of the next, so their gaps need no separate copy.
    const bool can_write_gaps = i < last_pooled_axis && slice_bytes >= kVectorBytes;
    gap_bytes = can_write_gaps ? GetGapBytes(axes[i + 1], slice_bytes / axes[i + 1].input_size, false) : 0;
    RunPassWithGaps(*runner, gap_bytes, pass);
    runner = &later_runner;
    input = pass.output;
  }
  return input;
}

}  // namespace tensorlane::pooling
