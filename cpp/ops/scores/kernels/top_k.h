// For float, double and int64_t. These kernels may read past their input.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::scores {

constexpr size_t kMaxRankSortCount = 64;

// Writes the indices of `count` <= kMaxRankSortCount scores to `order`, best first, ties by index. Returns false,
// without an order, if a score is NaN.
template <class T>
bool RankSort(const T* scores, size_t count, int32_t* order);

constexpr size_t kGroupMultiple = 16;

// The maximum of each group of elements whose indices are equal modulo `group_count`, a multiple of kGroupMultiple.
// Ignores NaN, and may ignore the last kGroupMultiple - 1 elements.
template <class T>
void ComputeGroupMaxima(const T* x, size_t length, size_t group_count, T* maxima);

constexpr size_t kMaxAcrossRowLength = 256;

// The k >= 1 best elements of each of `row_count` consecutive rows of at most kMaxAcrossRowLength, one row per lane.
// `rounded` is any non-decreasing map of x to float. A row that needs another method, such as one with NaN, gets -1 as
// its first index. Returns whether no row does.
template <class T>
bool SelectAcrossRows(const T* x, const float* rounded, size_t row_count, size_t length, size_t k, T* values,
                      int32_t* indices);

}  // namespace tensorlane::scores
