// Scores blocks of vectors against blocks of queries. The kernels may read past the vectors.
//
// The element type T selects the score: the dot product for float and int8_t, and minus the Hamming distance for
// uint8_t. A score depends only on its two vectors, so duplicates tie exactly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace tensorlane::embeddings {

// int8 queries are widened once, so that the kernel widens only the vectors.
template <class T>
using QueryElement = std::conditional_t<std::is_same_v<T, int8_t>, int16_t, T>;

// Vectors are scored this many at a time, so an array with one element per vector is padded to a multiple of it.
constexpr size_t kVectorGroupSize = 4;
// Each query is padded with zeros to a multiple of this.
constexpr size_t kQueryAlignment = 16;

template <class T>
struct SimilarityBlock {
  const QueryElement<T>* queries;
  size_t query_count;
  size_t query_stride;
  const T* vectors;  // consecutive rows
  size_t vector_count;
  size_t dimension;
  double* scores;  // [query_count][score_stride]
  size_t score_stride;
  double* square_norms;  // of the vectors; null if they are not needed, as for uint8_t
};

template <class T>
void ComputeSimilarities(const SimilarityBlock<T>& block);

// Replaces each square norm by the reciprocal of the norm, or by 0 for a zero vector.
void InvertSquareNorms(std::span<double> square_norms);

// Converts dot products to cosines, rounded to float and clamped to [-1, 1].
void ConvertToCosines(std::span<double> scores, const double* inverse_norms, double query_inverse_norm);

// Ignores NaN.
float FindMaxMagnitude(std::span<const float> vector);

}  // namespace tensorlane::embeddings
