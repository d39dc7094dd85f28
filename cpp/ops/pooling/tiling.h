#pragma once

#include <cstddef>

#include "core/scratch.h"
#include "ops/pooling/axis.h"

namespace tensorlane::pooling {

// Setting up a tile takes as long as reducing about 16 kB, so tiles are larger than those of other ops.
constexpr size_t kDefaultTileBytes = 2 * kTileBytes;
// For single-pass kernels on a zero-copy input and output, where no buffer has to stay in cache.
constexpr size_t kZeroCopyTileBytes = 16 * kTileBytes;

struct TilingOptions {
  size_t target_bytes = kDefaultTileBytes;
  // Makes the output of every tile contiguous, even if input elements are then read many times.
  bool has_contiguous_output = false;
  // Where axis 1 is split, the windows per tile are a multiple of this power of 2, or of a smaller one if they are few.
  int row_multiple = 1;
};

// The part of each axis that one tile covers. Scratch stays within a few megabytes for any axes.
struct Tiling {
  Tiling(const Axes& axes, size_t element_size, TilingOptions options);

  // The largest `output_size` and `kernel_size` of a tile, per axis.
  Axes max_tile_extents;
  // From this axis inward, a tile includes every input element, even one in no window, so that it is contiguous.
  int first_unsplit_axis = 0;
};

}  // namespace tensorlane::pooling
