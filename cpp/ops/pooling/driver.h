#pragma once

#include <cstddef>
#include <cstdint>

#include "core/region.h"
#include "ops/pooling/axis.h"
#include "ops/pooling/kernels/reduce.h"
#include "ops/pooling/tiling.h"

namespace tensorlane::pooling {

// The input of a tile, and the tile's windows relative to it.
struct InputTile {
  Region region;
  Axes axes;
};

// Iterates over the tiles of a non-empty pooling, and reduces each with the separable kernels:
//   while (driver.Next()) { const ScratchScope scope; Write(driver.output(), driver.ReduceTile()); }
class Driver {
 public:
  // Reads `input` as `dtype`, whose size must be `kernels.element_size` unless a subclass overrides Load.
  Driver(const Source& input, DType dtype, const Axes& axes, const ReductionKernels& kernels,
         TilingOptions tiling_options = {})
      : input_(input),
        dtype_(dtype),
        axes_(axes),
        kernels_(kernels),
        tiling_(axes, kernels.element_size, tiling_options) {}

  // Advances to the first or the next tile. Returns false after the last.
  bool Next();
  const Region& output() const { return output_; }
  // The tile's windows, relative to the whole input.
  const Axes& windows() const { return windows_; }
  size_t GetMaxOutputCount() const;
  // True if a window may be larger than a tile, so that ReduceTile loads it in parts.
  bool SplitsWindows() const;
  // Requires !SplitsWindows().
  InputTile GetInputTile() const { return LocateInput(windows_); }

  // Loads and reduces the tile. The result is at `destination`, which needs kOverrunBytes of slack, or in scratch, or
  // is the loaded input itself if every axis is an identity.
  const void* ReduceTile(void* destination = nullptr) const {
    return ReduceWindows(windows_, static_cast<uint8_t*>(destination));
  }

  // The elements of `region` as the kernels take them.
  virtual const void* Load(const Region& region) const { return region.Read(input_, dtype_); }

  // Reduces a loaded tile along its outermost pooled axis only.
  const uint8_t* ReduceDepth(InputTile tile, const void* loaded) const;

 protected:
  ~Driver() = default;

  const Source& input() const { return input_; }
  DType dtype() const { return dtype_; }
  const ReductionKernels& kernels() const { return kernels_; }

  // Reduces `tile`, whose input Load has returned as `loaded`. The result is as for ReduceTile.
  const uint8_t* ReduceLoadedTile(const InputTile& tile, const void* loaded, uint8_t* destination) const;

 private:
  InputTile LocateInput(const Axes& windows) const;
  const uint8_t* ReduceWindows(const Axes& windows, uint8_t* destination) const;
  const uint8_t* ReduceKernelHalves(const Axes& windows, int axis, Range kernel_range) const;
  size_t GetOutputBytes() const { return output_.count() * kernels_.element_size; }

  const Source& input_;
  DType dtype_;
  const Axes& axes_;
  const ReductionKernels& kernels_;
  Tiling tiling_;
  int64_t first_window_[kMaxRank] = {};
  Axes windows_;
  Region output_;
};

}  // namespace tensorlane::pooling
