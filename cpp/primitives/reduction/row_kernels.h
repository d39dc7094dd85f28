// Kernels over contiguous rows of float, double and (except for SumExp) int64_t. They may read past their input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "primitives/reduction/short_row_arg_max.h"

namespace tensorlane::inline reduction {

// For each of `row_count` consecutive rows of `length` >= 1: the index of its first maximum, and that maximum. NaN
// ranks above every number, so a row that contains one gives its first NaN. Returns whether any row does.
template <class T>
bool ArgMaxEachRow(const T* x, size_t row_count, size_t length, int32_t* indices, T* maxima);

// The same, with faster kernels for short rows. Inlined, so that a caller with one row does not link them.
template <class T>
[[gnu::always_inline]] inline bool ArgMaxRows(const T* x, size_t row_count, size_t length, int32_t* indices,
                                              T* maxima) {
  size_t row = 0;
  if constexpr (std::is_same_v<T, float>) {
    if (row_count > 1 && length >= 2 && length <= kMaxShortArgMaxLength) {
      row = ArgMaxShortRows(x, row_count, length, indices, maxima);
    }
  }
  return ArgMaxEachRow(x + row * length, row_count - row, length, indices + row, maxima + row);
}

// The sum of exp(x - max), where no x is above `max`. NaN if any x is NaN, or equals an infinite `max`.
template <class T>
double SumExp(const T* x, size_t length, T max);

// As FindIndicesAtLeast, but stops early once it has found `min_count` indices. It may write up to 31 more.
template <class T>
size_t FindFirstIndicesAtLeast(const T* x, size_t length, T threshold, size_t min_count, int32_t* indices);

// Writes, in order, the indices of the elements that are at least `threshold` or NaN, and returns their count.
// `indices` has capacity `length`.
template <class T>
size_t FindIndicesAtLeast(const T* x, size_t length, T threshold, int32_t* indices) {
  return FindFirstIndicesAtLeast(x, length, threshold, length, indices);
}

}  // namespace tensorlane::inline reduction
