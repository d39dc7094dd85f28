#include "primitives/strided_copy/strided_layout.h"

#include <cassert>

#include "primitives/strided_copy/run_kernels.h"
#include "primitives/strided_copy/strided_transpose.h"

namespace tensorlane::inline strided_copy {
namespace {

// With fewer elements or runs than this, a kernel's call overhead dominates.
constexpr size_t kMinKernelCount = 16;

// The axis along which the source is contiguous, if it and the last axis form a matrix to transpose; else -1.
int FindColumnAxis(const StridedLayout& layout) {
  for (int axis = 0; axis < layout.rank - 1; ++axis) {
    const StridedAxis& last = layout.axes[layout.rank - 1];
    if (layout.axes[axis].source_stride == 1 && last.destination_stride == 1 && last.source_stride >= 0 &&
        layout.axes[axis].size * last.size >= kMinKernelCount) {
      return axis;
    }
  }
  return -1;
}

// The innermost axis of at least kMinKernelCount, or else the longest.
int ChooseLoopAxis(const StridedLayout& layout) {
  int chosen = 0;
  for (int axis = 1; axis < layout.rank; ++axis) {
    if (layout.axes[axis].size >= kMinKernelCount || layout.axes[axis].size >= layout.axes[chosen].size) chosen = axis;
  }
  return chosen;
}

}  // namespace

void StridedLayout::AppendAxis(int64_t size, int64_t source_stride, int64_t destination_stride) {
  assert(size > 0);
  if (size == 1) return;
  if (rank > 0 && axes[rank - 1].source_stride == size * source_stride &&
      axes[rank - 1].destination_stride == size * destination_stride) {
    size *= static_cast<int64_t>(axes[--rank].size);
  }
  assert(rank < kMaxRank);
  axes[rank++] = {static_cast<size_t>(size), static_cast<ptrdiff_t>(source_stride),
                  static_cast<ptrdiff_t>(destination_stride)};
}

StridedAxis StridedLayout::RemoveAxis(int axis) {
  if (rank == 0) return {1, 0, 0};
  assert(axis >= 0 && axis < rank);
  const StridedAxis removed = axes[axis];
  for (--rank; axis < rank; ++axis) axes[axis] = axes[axis + 1];
  return removed;
}

size_t StridedLayout::RemoveContiguousRun() {
  return rank > 0 && axes[rank - 1].source_stride == 1 && axes[rank - 1].destination_stride == 1 ? axes[--rank].size
                                                                                                 : 1;
}

bool StridedIterator::Advance() {
  for (int axis = layout_.rank - 1; axis >= 0; --axis) {
    const StridedAxis& current = layout_.axes[axis];
    const bool is_in_bounds = index[axis] + 1 < current.size;
    const ptrdiff_t delta = is_in_bounds ? 1 : -static_cast<ptrdiff_t>(index[axis]);
    index[axis] += delta;
    source_offset += delta * current.source_stride;
    destination_offset += delta * current.destination_stride;
    if (is_in_bounds) return true;
  }
  return false;
}

void CopyStrided(void* destination, const void* source, const StridedLayout& layout, size_t element_bytes) {
  auto* output = static_cast<uint8_t*>(destination);
  const auto* input = static_cast<const uint8_t*>(source);
  StridedLayout outer;
  for (int axis = 0; axis < layout.rank; ++axis) {
    const StridedAxis& current = layout.axes[axis];
    outer.AppendAxis(static_cast<int64_t>(current.size), current.source_stride, current.destination_stride);
  }
  const size_t run_length = outer.RemoveContiguousRun();

  if (const int column_axis = run_length == 1 ? FindColumnAxis(outer) : -1; column_axis >= 0) {
    StridedLayout batch = outer;
    const StridedAxis rows = batch.RemoveAxis(batch.rank - 1);
    const StridedAxis columns = batch.RemoveAxis(column_axis);
    const MatrixLayout matrix{rows.size, columns.size, rows.source_stride * element_bytes,
                              columns.destination_stride * element_bytes};
    if (TryTransposeStrided(output, input, matrix, batch, element_bytes)) return;
  }
  const auto scale = static_cast<ptrdiff_t>(element_bytes);
  const StridedAxis inner = outer.RemoveAxis(ChooseLoopAxis(outer));
  StridedIterator iterator(outer);
  do {
    CopyRuns(output + iterator.destination_offset * scale, inner.destination_stride * scale,
             input + iterator.source_offset * scale, inner.source_stride * scale, run_length * element_bytes,
             inner.size);
  } while (iterator.Advance());
}

}  // namespace tensorlane::inline strided_copy
