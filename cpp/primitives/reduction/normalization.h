// Mean-variance and L2 normalization along an axis, for float tensors. Totals are accumulated in double.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"
#include "primitives/reduction/line_matrix.h"

namespace tensorlane::inline reduction {

enum class NormalizationKind {
  kMean,          // x - mean
  kMeanVariance,  // (x - mean) / (sqrt(variance + epsilon) + deviation_epsilon)
  kL2,            // x / max(L2 norm, epsilon)
};

struct NormalizationParams {
  NormalizationKind kind = NormalizationKind::kMeanVariance;
  double epsilon = 0;
  double deviation_epsilon = 0;
  // The variance divides by the line length minus this, as NumPy's `ddof`.
  int32_t correction = 0;
};

// y has x's dtype and shape.
Status NormalizeAlongAxis(const Source& x, int32_t axis, const NormalizationParams& params, Sink y);

// The same for non-empty float or double lines in scratch. y has x's layout and stride, and may be `x.data`.
template <class T>
void NormalizeLines(const LineMatrix<T>& x, const NormalizationParams& params, T* y);

}  // namespace tensorlane::inline reduction
