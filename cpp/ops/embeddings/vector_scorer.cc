#include "ops/embeddings/vector_scorer.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

#include "core/convert.h"
#include "core/dims.h"
#include "core/zeros.h"

namespace tensorlane::embeddings {
namespace {

// Whether a sum of float squares is safe from overflow and underflow, as is a dot product of two such vectors.
bool IsSafeSquareNorm(double square_norm) { return square_norm >= 0x1p-80 && square_norm <= 0x1p80; }

// Scales `vector` by a power of two that brings its largest magnitude into [1, 2), which preserves its cosines.
// Returns false, without writing, if it is zero or infinite.
bool TryRescale(std::span<const float> vector, float* rescaled) {
  const double max_magnitude = FindMaxMagnitude(vector);
  if (max_magnitude == 0 || std::isinf(max_magnitude)) return false;
  constexpr uint64_t kExponentMask = uint64_t{0x7FF} << 52;
  const double scale = 1 / std::bit_cast<double>(std::bit_cast<uint64_t>(max_magnitude) & kExponentMask);
  std::ranges::transform(vector, rescaled, [&](float value) { return static_cast<float>(value * scale); });
  return true;
}

}  // namespace

template <class T>
VectorScorer<T>::VectorScorer(size_t dimension, size_t max_query_count, size_t max_vector_count, bool is_cosine)
    : is_cosine_(is_cosine),
      query_inverse_norms_(Allocate<double>(max_query_count + kVectorGroupSize)),
      single_scores_(Allocate<double>(max_query_count * kVectorGroupSize)),
      rescaled_vector_(Allocate<T>(is_cosine && std::is_same_v<T, float> ? dimension : 0)) {
  const size_t query_stride = RoundUp(dimension, kQueryAlignment);
  const size_t score_stride = RoundUp(max_vector_count, kVectorGroupSize);
  queries_ = AllocateZeros<QueryElement<T>>(max_query_count * query_stride);
  block_ = {.queries = queries_,
            .query_count = 0,
            .query_stride = query_stride,
            .vectors = nullptr,
            .vector_count = 0,
            .dimension = dimension,
            .scores = Allocate<double>(max_query_count * score_stride),
            .score_stride = score_stride,
            .square_norms = is_cosine ? Allocate<double>(score_stride) : nullptr};
}

template <class T>
SimilarityBlock<T> VectorScorer<T>::CreateSingleVectorBlock(const T* vector, double* square_norm) const {
  SimilarityBlock<T> single = block_;
  single.vectors = vector;
  single.vector_count = 1;
  single.scores = single_scores_;
  single.score_stride = kVectorGroupSize;
  single.square_norms = square_norm;
  return single;
}

template <class T>
void VectorScorer<T>::SetQueries(const T* queries, size_t query_count) {
  const size_t dimension = block_.dimension;
  block_.query_count = 1;
  for (size_t query = 0; query < query_count; ++query) {
    const T* source = queries + query * dimension;
    if (is_cosine_) {
      // The kernel that sums the vectors' squares sums the query's too, so that a vector's cosine with itself is 1.
      ComputeSimilarities(CreateSingleVectorBlock(source, query_inverse_norms_ + query));
      if constexpr (std::is_same_v<T, float>) {
        if (!IsSafeSquareNorm(query_inverse_norms_[query]) && TryRescale({source, dimension}, rescaled_vector_)) {
          source = rescaled_vector_;
          ComputeSimilarities(CreateSingleVectorBlock(source, query_inverse_norms_ + query));
        }
      }
    }
    Convert(source, GetDType<T>(), queries_ + query * block_.query_stride, GetDType<QueryElement<T>>(), dimension);
  }
  block_.query_count = query_count;
  if (is_cosine_) InvertSquareNorms({query_inverse_norms_, query_count});
}

template <class T>
void VectorScorer<T>::ScoreVectors(const T* vectors, size_t vector_count) {
  assert(vector_count > 0 && vector_count <= block_.score_stride);
  block_.vectors = vectors;
  block_.vector_count = vector_count;
  ComputeSimilarities(block_);
  if (!is_cosine_) return;
  RescoreOutOfRangeVectors();
  InvertSquareNorms({block_.square_norms, vector_count});
  for (size_t query = 0; query < block_.query_count; ++query) {
    ConvertToCosines(GetScores(query), block_.square_norms, query_inverse_norms_[query]);
  }
}

template <class T>
void VectorScorer<T>::RescoreOutOfRangeVectors() {
  if constexpr (std::is_same_v<T, float>) {
    for (size_t row = 0; row < block_.vector_count; ++row) {
      if (IsSafeSquareNorm(block_.square_norms[row])) continue;
      if (!TryRescale({block_.vectors + row * block_.dimension, block_.dimension}, rescaled_vector_)) continue;
      double square_norms[kVectorGroupSize];
      ComputeSimilarities(CreateSingleVectorBlock(rescaled_vector_, square_norms));
      block_.square_norms[row] = square_norms[0];
      for (size_t query = 0; query < block_.query_count; ++query) {
        GetScores(query)[row] = single_scores_[query * kVectorGroupSize];
      }
    }
  }
}

template class VectorScorer<float>;
template class VectorScorer<int8_t>;
template class VectorScorer<uint8_t>;

}  // namespace tensorlane::embeddings
