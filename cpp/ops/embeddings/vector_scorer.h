#pragma once

#include <cstddef>
#include <span>

#include "ops/embeddings/kernels/similarity.h"

namespace tensorlane::embeddings {

// Holds a block of queries, and scores tiles of vectors against it. Higher scores are better. T is as in
// ComputeSimilarities; `is_cosine` turns its dot products into cosines.
template <class T>
class VectorScorer {
 public:
  VectorScorer(size_t dimension, size_t max_query_count, size_t max_vector_count, bool is_cosine);

  void SetQueries(const T* queries, size_t query_count);
  void ScoreVectors(const T* vectors, size_t vector_count);

  // The scores of the last tile.
  std::span<double> GetScores(size_t query) const {
    return {block_.scores + query * block_.score_stride, block_.vector_count};
  }

 private:
  // A block of one vector, with results in `single_scores_` and `square_norm`.
  SimilarityBlock<T> CreateSingleVectorBlock(const T* vector, double* square_norm) const;
  void RescoreOutOfRangeVectors();

  SimilarityBlock<T> block_;
  bool is_cosine_;
  QueryElement<T>* queries_;
  double* query_inverse_norms_;
  double* single_scores_;
  T* rescaled_vector_;
};

}  // namespace tensorlane::embeddings
