#pragma once

#include <optional>

#include "ops/pooling/driver.h"
#include "ops/pooling/single_pass.h"

namespace tensorlane::pooling {

// Computes the maxima of each tile, in a single pass where a kernel exists.
class MaxDriver : public Driver {
 public:
  MaxDriver(const Source& input, DType dtype, const Axes& axes, const ReductionKernels& kernels,
            const std::optional<SinglePassPool>& single_pass, TilingOptions tiling_options);

  // The result is in `output`, in scratch, or is the loaded input itself.
  const void* ComputeMaxima(OutputBuffer output) const;
  // The same for a tile whose input Load has returned as `elements`. Requires !SplitsWindows().
  const void* ComputeMaxima(const InputTile& tile, const void* elements, OutputBuffer output) const;

 protected:
  ~MaxDriver() = default;

 private:
  const std::optional<SinglePassPool>& single_pass_;
  bool uses_single_pass_;
};

}  // namespace tensorlane::pooling
