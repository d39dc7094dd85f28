// The last pass of softmax and of the normalizations: an affine map per line. For float and double.
#pragma once

#include <cstddef>

#include "primitives/reduction/line_matrix.h"
#include "simd/constants.h"

namespace tensorlane::inline reduction {

// y = (x - center - residual) / divisor. The two subtractions keep small differences from a large center accurate.
// Each array has one element per line, and is padded to a multiple of kStripColumns.
template <class T>
struct LineAffine {
  T* centers;  // null if center and residual are 0
  T* residuals;
  T* scales;  // from EncodeDivisors
};

// float multiplies by the reciprocal, for speed. double divides, which is correctly rounded.
template <class T, class V>
HWY_INLINE V EncodeDivisors(V divisors) {
  return sizeof(T) == 4 ? hn::Div(SplatConstant<hn::TFromV<V>{1}>(), divisors) : divisors;
}

// y has x's layout and the stride `y_stride`, and may be `x.data`. Writes nothing past a line.
template <class T>
void ApplyLineAffine(const LineMatrix<T>& x, const LineAffine<T>& affine, T* y, size_t y_stride);

}  // namespace tensorlane::inline reduction
