#pragma once

#include "primitives/reduction/line_matrix.h"
#include "primitives/reduction/moment_kernels.h"

namespace tensorlane::inline reduction {

// AccumulateMoments with partial sums in float. The error of a line's mean is small only relative to its deviation.
void AccumulateFloatMoments(const LineMatrix<float>& x, const LineMoments& moments);

}  // namespace tensorlane::inline reduction
