// Runs the single-pass kernels on the tiles of a pooling.
#pragma once

#include <cstdint>
#include <optional>

#include "core/region.h"
#include "ops/pooling/bands.h"
#include "ops/pooling/tiling.h"

namespace tensorlane::pooling {

// Scratch for `region`, or its address in `sink` if that is zero-copy and has `dtype`.
OutputBuffer StageOutput(const Region& region, const Sink& sink, DType dtype);

class SinglePassPool {
 public:
  // Empty if `kernels` has none for the merged `axes` of a plan. The choice does not depend on the tiling.
  static std::optional<SinglePassPool> Create(const SinglePassKernels& kernels, const Axes& axes);

  // If true, the pooling is 3-D, and the input of Run is the result of Driver::ReduceDepth.
  bool has_depth() const { return depth_ == Depth::kSeparatePass; }

  // Whether `x` is small enough for TryRunOneTile, which saves the fixed cost of a Driver.
  bool FitsOneTile(const Source& x) const { return !has_depth() && x.count() <= kTileBytes / sizeof(float); }
  // Pools all of `x` as `dtype`. Returns false, with `y` incomplete, if Run returns true.
  bool TryRunOneTile(const Source& x, DType dtype, const Axes& axes, const Axes& divisor_axes, const Sink& y) const;

  // Larger tiles if no buffer is needed: neither tensor is copied or converted from `dtype`, and there is no depth.
  TilingOptions GetTiling(const Source& input, const Sink& output, DType dtype) const;

  // Pools one tile. An average takes its divisors from `divisor_axes` (see GetDivisorAxes).
  // Returns true if a maximum may have dropped a NaN, or an average may be non-finite.
  bool Run(const Axes& tile_axes, const Axes& divisor_axes, const void* input, OutputBuffer output) const;

 private:
  // How the outermost axis of a 3-D window is reduced.
  enum class Depth { kNone, kSeparatePass, kSlicePairs };

  SinglePassPool(const SinglePassKernels& kernels, Pool2dLayout layout, Depth depth)
      : kernels_(&kernels), layout_(layout), depth_(depth) {}

  static Depth SelectDepth(const Axes& axes);
  int GetSliceCount() const { return depth_ == Depth::kSlicePairs ? 2 : 1; }
  bool RunGlobal(const Pool2d& pool, const void* input, OutputBuffer output) const;

  const SinglePassKernels* kernels_;
  Pool2dLayout layout_;
  Depth depth_;
  bool is_global_ = false;
  std::span<const PlanarEntry> planar_entries_;
};

}  // namespace tensorlane::pooling
