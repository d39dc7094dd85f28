// For float and double. `sums` and `totals` are padded to a multiple of kSumBlockLength, and `means` by one element.
#pragma once

#include <cstddef>
#include <span>

namespace tensorlane::embeddings {

constexpr size_t kSumBlockLength = 16;

// Adds `rows`, each of `length` elements, to `sums`. May read past each row.
template <class T>
void AccumulateRows(std::span<const T* const> rows, size_t length, T* sums);

// Adds `sums` to `totals`, and resets `sums` to 0.
template <class T>
void FlushSums(T* sums, size_t length, double* totals);

// Writes totals / row_count, or zeros if `row_count` is 0, and resets `totals` to 0.
template <class T>
void ExtractMeans(double* totals, size_t length, size_t row_count, T* means);

}  // namespace tensorlane::embeddings
