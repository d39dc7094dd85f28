// Connected-component labeling on runs of pixels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tensorlane::geometry {

// Consecutive foreground pixels of one row.
struct Run {
  static constexpr uint32_t kNone = UINT32_MAX;

  int32_t y;
  int32_t begin;
  int32_t end;
  // The index of the region's first run. While labeling, the parent in a union-find forest.
  uint32_t first;
  // The index of the region's next run in raster order, or kNone.
  uint32_t next;
};

// The runs of `mask`, in raster order and linked into 8-connected regions. `mask` has one bit per pixel, as
// ThresholdToMask writes it, with no padding between rows.
std::span<const Run> LabelRegions(const uint32_t* mask, int32_t width, int32_t height);

}  // namespace tensorlane::geometry
