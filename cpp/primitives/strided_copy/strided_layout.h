// The same elements addressed through two sets of strides. Windows, slices, transposition and padding copy these.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dims.h"

namespace tensorlane::inline strided_copy {

// Strides count elements. `source_stride` may be zero or negative, and may make axes overlap.
struct StridedAxis {
  size_t size;
  ptrdiff_t source_stride;
  ptrdiff_t destination_stride;
};

struct StridedLayout {
  // Leaves the axes uninitialized, as Dims does.
  StridedLayout() {}

  // Appends a non-empty inner axis. Drops one of size 1, and merges one that is contiguous with the previous axis.
  void AppendAxis(int64_t size, int64_t source_stride, int64_t destination_stride);

  // A layout of rank 0 returns an axis of size 1.
  StridedAxis RemoveAxis(int axis);

  // Removes the last axis if both of its strides are 1, and returns its size; else returns 1.
  size_t RemoveContiguousRun();

  int rank = 0;
  StridedAxis axes[kMaxRank];
};

// Iterates in row-major order: `StridedIterator iterator(layout); do { ... } while (iterator.Advance());`
class StridedIterator {
 public:
  explicit StridedIterator(const StridedLayout& layout) : layout_(layout) {}
  bool Advance();

  size_t index[kMaxRank] = {};
  ptrdiff_t source_offset = 0;
  ptrdiff_t destination_offset = 0;

 private:
  const StridedLayout& layout_;
};

// Copies the elements of `layout` within this address space, and writes nothing else.
void CopyStrided(void* destination, const void* source, const StridedLayout& layout, size_t element_bytes);

}  // namespace tensorlane::inline strided_copy
