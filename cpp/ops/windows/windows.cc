#include "ops/windows/windows.h"

#include <cassert>

#include "core/tiles.h"
#include "ops/windows/plans.h"
#include "primitives/strided_copy/tensor_copy.h"

namespace tensorlane::windows {
namespace {

// Copies the complete windows along one axis of x to the start of y.
void CopyWindows(const Source& x, int axis, Windows windows, const Sink& y) {
  const Dims& shape = x.shape();
  const int64_t window_count = CountWindows(shape[axis], windows);
  const int64_t inner_count = shape.Product(axis + 1, shape.size());
  assert(window_count > 0 && x.count() > 0);
  StridedLayout view;
  view.AppendAxis(shape.Product(0, axis), shape[axis] * inner_count, window_count * inner_count * windows.width);
  view.AppendAxis(window_count, windows.step * inner_count, inner_count * windows.width);
  view.AppendAxis(inner_count, 1, windows.width);
  view.AppendAxis(windows.width, inner_count, 1);
  CopyView(x, 0, view, y);
}

}  // namespace

Status SlidingWindow(const Source& x, Windows windows, int32_t axis, const std::optional<Source>& pad_end, Sink y) {
  TL_ASSIGN_OR_RETURN(shape, PlanSlidingWindow(x.shape(), windows, axis, pad_end.has_value()));
  TL_TRY(y.Open(x.dtype(), shape));
  const size_t width = windows.width;
  const size_t complete_count = CountWindows(x.shape()[0], windows);
  if (pad_end) {
    y.Fill(complete_count * width, y.count() - complete_count * width, TileReader(*pad_end, x.dtype(), 1).Read(0, 1));
  }
  if (complete_count > 0) CopyWindows(x, 0, windows, y);
  for (size_t window = complete_count; window < static_cast<size_t>(shape[0]); ++window) {
    const size_t start = window * windows.step;
    y.CopyFrom(window * width, x, start, x.count() - start);
  }
  return {};
}

Status Unfold(const Source& x, Windows windows, int32_t axis, Sink y) {
  TL_ASSIGN_OR_RETURN(shape, PlanUnfold(x.shape(), windows, axis));
  TL_TRY(y.Open(x.dtype(), shape));
  if (y.count() > 0) CopyWindows(x, axis < 0 ? axis + x.shape().size() : axis, windows, y);
  return {};
}

}  // namespace tensorlane::windows
