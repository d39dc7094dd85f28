// `T` is float or double.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::geometry {

constexpr size_t kMaskWordBits = 32;

// Sets bit i % 32 of `mask[i / 32]` where `values[i]` exceeds `threshold`. The last word's unused bits are 0.
template <class T>
void ThresholdToMask(const T* values, size_t count, T threshold, uint32_t* mask);

// At least the number of runs of set bits in `word_count` words, and at most 16 more.
size_t CountFlatRuns(const uint32_t* mask, size_t word_count);

// The sum, in double, of the finite elements of `values`.
template <class T>
double SumFiniteValues(const T* values, size_t count);

}  // namespace tensorlane::geometry
