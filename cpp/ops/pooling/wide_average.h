// float32 averages of wide windows at horizontal stride 1: a separable pass along the rows, then kernels/wide_sum.h.
#pragma once

#include "core/region.h"
#include "ops/pooling/pool_2d.h"

namespace tensorlane::pooling {

bool IsWideAverage(const Pool2d& tile);

// Writes the averages of `tile`, whose input is `input`, to `region` of `y`. `divisors` is from GetDivisorAxes.
// Returns true if every average is finite.
bool WriteWideAverages(const Pool2d& tile, const Pool2d& divisors, const void* input, const Region& region,
                       const Sink& y);

}  // namespace tensorlane::pooling
