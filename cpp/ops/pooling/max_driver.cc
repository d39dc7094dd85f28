#include "ops/pooling/max_driver.h"

#include <cassert>

#include "ops/pooling/kernels/scan.h"
#include "ops/pooling/tile_passes.h"

namespace tensorlane::pooling {

MaxDriver::MaxDriver(const Source& input, DType dtype, const Axes& axes, const ReductionKernels& kernels,
                     const std::optional<SinglePassPool>& single_pass, TilingOptions tiling_options)
    : Driver(input, dtype, axes, kernels, tiling_options),
      single_pass_(single_pass),
      uses_single_pass_(single_pass && !SplitsWindows()) {}

const void* MaxDriver::ComputeMaxima(OutputBuffer output) const {
  if (!uses_single_pass_) return ReduceTile(output.allows_overrun ? output.data : nullptr);
  const InputTile tile = GetInputTile();
  return ComputeMaxima(tile, Load(tile.region), output);
}

const void* MaxDriver::ComputeMaxima(const InputTile& tile, const void* elements, OutputBuffer output) const {
  assert(!SplitsWindows());
  if (!single_pass_) return ReduceLoadedTile(tile, elements, output.allows_overrun ? output.data : nullptr);
  const void* planes = single_pass_->has_depth() ? ReduceDepth(tile, elements) : elements;
  // The kernel also checks lanes past the tile, so a scan confirms that the tile itself may contain NaN.
  if (!single_pass_->Run(tile.axes, tile.axes, planes, output) ||
      !MayContainNan(elements, sizeof(float), tile.region.count())) {
    return output.data;
  }
  // Only the NaNs are taken from the slow kernels, so that the sign of a zero does not depend on the tiling.
  ReductionRunner runner(kernels());
  const uint8_t* exact = ReduceAllAxes(runner, runner, tile.axes, static_cast<const uint8_t*>(elements), nullptr);
  CopyNans(reinterpret_cast<const float*>(exact), this->output().count(), reinterpret_cast<float*>(output.data));
  return output.data;
}

}  // namespace tensorlane::pooling
