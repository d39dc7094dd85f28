#include "ops/pooling/kernels/peak.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "ops/pooling/kernels/reduce_loops.h"
#include "simd/bitmask.h"

namespace tensorlane::pooling {
namespace {

// The offset of the first block of kVectorCount vectors from `offset` that has a value above `bound`, or one past
// `count`.
template <size_t kVectorCount, class T>
HWY_INLINE size_t SkipBoundedBlocks(const T* values, size_t offset, size_t count, Vec<T> bound) {
  const Tag<T> d;
  HWY_UNROLL(1)
  for (; offset < count; offset += kVectorCount * kLanes<T>) {
    const T* block = HidePointer(values + offset);
    Vec<T> maxima[] = {bound, bound};
    // Max returns its second operand if the first is NaN.
    Unroll<kVectorCount>(
        [&](size_t i) { maxima[i % 2] = hn::Max(hn::LoadU(d, block + i * kLanes<T>), maxima[i % 2]); });
    if (!hn::AllFalse(d, hn::Gt(hn::Max(maxima[0], maxima[1]), bound))) break;
  }
  return offset;
}

template <class T, bool kHasMaxima>
HWY_NOINLINE size_t FindCandidates(const T* values, const T* maxima, size_t count, double threshold, size_t max_count,
                                   uint32_t* indices) {
  constexpr size_t kVectorCount = 8;
  constexpr size_t kIndicesPerIteration = kHasMaxima ? 6 : 2;
  static_assert(kVectorCount * kLanes<T> <= kCandidateOverrun);
  using Limits = std::numeric_limits<T>;
  const Tag<T> d;
  // The largest T that is at most `threshold`, so that comparing in T gives the same result as in double.
  const double max_value = Limits::max();
  const auto rounded = static_cast<T>(std::isinf(threshold) ? threshold : std::clamp(threshold, -max_value, max_value));
  const auto bound = hn::Set(d, rounded > threshold ? std::nextafter(rounded, -Limits::infinity()) : rounded);
  size_t found_count = 0;
  HWY_UNROLL(1)
  for (size_t offset = 0; offset < count; offset += kVectorCount * kLanes<T>) {
    if constexpr (!kHasMaxima) {
      offset = SkipBoundedBlocks<kVectorCount>(values, offset, count, bound);
      if (offset >= count) break;
    }
    const T* block = HidePointer(values + offset);
    const T* maxima_block = kHasMaxima ? HidePointer(maxima + offset) : nullptr;
    hn::Mask<Tag<T>> is_candidate[kVectorCount];
    auto has_candidate = hn::Zero(d);
    Unroll<kVectorCount>([&](size_t i) {
      const auto value = hn::LoadU(d, block + i * kLanes<T>);
      is_candidate[i] = hn::Gt(value, bound);
      if constexpr (kHasMaxima) {
        is_candidate[i] = hn::And(is_candidate[i], hn::Eq(value, hn::LoadU(d, maxima_block + i * kLanes<T>)));
      }
      has_candidate = hn::Or(has_candidate, OptimizationBarrier(hn::VecFromMask(d, is_candidate[i])));
    });
    if (kHasMaxima && hn::AllBits0(kBytes, ToBytes(has_candidate))) continue;
    uint32_t bits = 0;
    Unroll<kVectorCount>([&](size_t i) { bits |= GetBitmask(hn::VecFromMask(d, is_candidate[i])) << (i * kLanes<T>); });
    if (count - offset < 32) bits &= (uint32_t{1} << (count - offset)) - 1;
    // A fixed number of stores per iteration overruns, but makes the loop branch predictable.
    uint32_t* destination = indices + found_count;
    found_count += std::popcount(bits);
    HWY_UNROLL(1)
    for (; destination < indices + found_count; destination += kIndicesPerIteration) {
      Unroll<kIndicesPerIteration>([&](size_t i) {
        destination[i] = offset + std::countr_zero(bits);
        bits &= bits - 1;
      });
    }
    if (found_count > max_count) break;
  }
  return found_count;
}

template <class T>
bool IsMaximum(const T* row, size_t height, size_t width, size_t row_stride, T value) {
  const Tag<T> d;
  const auto bound = hn::Set(d, value);
  HWY_UNROLL(1)
  for (size_t column = 0; column < width; column += kLanes<T>) {
    auto is_bounded = hn::Le(hn::LoadU(d, row + column), bound);
    HWY_UNROLL(1)
    for (size_t y = 1; y < height; ++y) {
      is_bounded = hn::And(is_bounded, hn::Le(hn::LoadU(d, row + y * row_stride + column), bound));
    }
    const auto bounded_count = static_cast<size_t>(std::countr_one(GetBitmask(hn::VecFromMask(d, is_bounded))));
    if (bounded_count < std::min(kLanes<T>, width - column)) return false;
  }
  return true;
}

}  // namespace

size_t FindPeakCandidates(const void* values, const void* maxima, DType dtype, size_t count, double threshold,
                          size_t max_count, uint32_t* indices) {
  const auto find = [&]<class T>(const T* typed) {
    const auto kernel = maxima ? FindCandidates<T, true> : FindCandidates<T, false>;
    return kernel(typed, static_cast<const T*>(maxima), count, threshold, max_count, indices);
  };
  return dtype == DType::kFloat32 ? find(static_cast<const float*>(values)) : find(static_cast<const double*>(values));
}

bool IsWindowMaximum(const void* window, DType dtype, size_t height, size_t width, size_t row_stride, double value) {
  return dtype == DType::kFloat32
             ? IsMaximum(static_cast<const float*>(window), height, width, row_stride, static_cast<float>(value))
             : IsMaximum(static_cast<const double*>(window), height, width, row_stride, value);
}

}  // namespace tensorlane::pooling
