// The reference implementation of SearchVectors' scores.
#pragma once

#include <bit>
#include <cmath>
#include <span>

#include "ops/embeddings/search_vectors.h"
#include "testing/reference_dtypes.h"

namespace tensorlane::testing {

inline Exact ComputeReferenceDot(std::span<const Exact> a, std::span<const Exact> b) {
  Exact sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

inline Exact ComputeReferenceScore(std::span<const Exact> a, std::span<const Exact> b,
                                   embeddings::SearchMetric metric) {
  if (metric == embeddings::SearchMetric::kDot) return ComputeReferenceDot(a, b);
  if (metric == embeddings::SearchMetric::kCosine) {
    const Exact norm_product = std::sqrt(ComputeReferenceDot(a, a) * ComputeReferenceDot(b, b));
    return norm_product == 0 ? 0 : ComputeReferenceDot(a, b) / norm_product;
  }
  int distance = 0;
  for (size_t i = 0; i < a.size(); ++i)
    distance += std::popcount(static_cast<unsigned>(a[i]) ^ static_cast<unsigned>(b[i]));
  return distance;
}

}  // namespace tensorlane::testing
