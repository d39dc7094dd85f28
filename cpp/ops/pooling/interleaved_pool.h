// Selects and runs the interleaved kernels.
#pragma once

#include "ops/pooling/bands.h"

namespace tensorlane::pooling {

// False if `pool` has no interleaved kernel, or is faster with the separable ones.
bool CanPoolInterleaved(const Pool2d& pool);

// Never overruns `output`. The result is as for SinglePassPool::Run.
bool RunInterleavedKernels(std::span<const InterleavedEntry> entries, const SinglePassTile& tile, uint8_t* output);

}  // namespace tensorlane::pooling
