// Selects and runs the planar kernels.
#pragma once

#include "ops/pooling/bands.h"

namespace tensorlane::pooling {

// The part of `entries` that can compute every tile of `pool`. It is empty if the separable kernels must.
std::span<const PlanarEntry> FindPlanarEntries(std::span<const PlanarEntry> entries, const Pool2d& pool,
                                               int slice_count);

// Runs the fastest of `entries` for `tile`. The result is as for SinglePassPool::Run.
bool RunPlanarKernel(std::span<const PlanarEntry> entries, const SinglePassTile& tile, OutputBuffer output);

}  // namespace tensorlane::pooling
