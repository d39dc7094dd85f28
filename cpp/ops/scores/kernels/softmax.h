// The passes of softmax, for float and double. Per-line arrays are padded to a multiple of kStripColumns.
#pragma once

#include <cstddef>

#include "primitives/reduction/line_matrix.h"

namespace tensorlane::scores {

// Updates each line's maximum, or with `initialize` overwrites it. The result is unspecified for a line with NaN.
template <class T>
void UpdateLineMaxima(const LineMatrix<T>& x, bool initialize, T* maxima);

// Writes y = kExpScale * exp(x - max) in x's layout, and adds each line's sum to its total. y does not overlap x.
template <class T>
void AccumulateLineExp(const LineMatrix<T>& x, const T* maxima, double* totals, T* y, size_t y_stride);

// Computes LineAffine::scales from the totals. With `log_totals`, the scales are 1 and it receives the residuals.
template <class T>
void ComputeSoftmaxAffine(const double* totals, size_t line_count, T* scales, T* log_totals);

}  // namespace tensorlane::scores
