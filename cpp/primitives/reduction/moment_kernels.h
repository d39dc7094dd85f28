// The statistics of the normalizations, for float and double.
#pragma once

#include <cstddef>

#include "primitives/reduction/affine_kernels.h"
#include "primitives/reduction/line_matrix.h"
#include "primitives/reduction/normalization.h"

namespace tensorlane::inline reduction {

// Per line, the sums of x - shift and of its square. Each array is padded to a multiple of kStripColumns.
struct LineMoments {
  double* shifts;  // null if the shift is 0 and only `square_sums` is needed
  double* sums;
  double* square_sums;
};

// Adds the elements of x to `moments`.
template <class T>
void AccumulateMoments(const LineMatrix<T>& x, const LineMoments& moments);

// The map that normalizes lines of `length` elements with these moments.
template <class T>
void ComputeNormalizingAffine(LineMoments moments, size_t line_count, size_t length, NormalizationParams params,
                              LineAffine<T> affine);

}  // namespace tensorlane::inline reduction
