#include "ops/geometry/kernels/probability_map.h"

#include <bit>
#include <cmath>

#include "simd/bitmask.h"
#include "simd/load_as_double.h"
#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::geometry {
namespace {

// One bit for each of 16 values.
template <class T>
HWY_INLINE uint32_t CompareBlock(const T* values, Vec<T> threshold) {
  const Tag<T> d;
  const auto compare = [&](size_t i) {
    return hn::BitCast(kI32, hn::VecFromMask(d, hn::Gt(hn::LoadU(d, values + i), threshold)));
  };
  const auto compare_four = [&](size_t i) {
    if constexpr (sizeof(T) == 4) {
      return compare(i);
    } else {
      return hn::ConcatEven(kI32, compare(i + 2), compare(i));
    }
  };
  // The barriers keep LLVM from replacing the saturating packs with slower shuffles.
  const auto compare_eight = [&](size_t i) {
    return hn::OrderedDemote2To(Tag<int16_t>(), OptimizationBarrier(compare_four(i)),
                                OptimizationBarrier(compare_four(i + 4)));
  };
  return GetBitmask(hn::OrderedDemote2To(Tag<int8_t>(), compare_eight(0), compare_eight(8)));
}

}  // namespace

template <class T>
void ThresholdToMask(const T* values, size_t count, T threshold, uint32_t* mask) {
  const auto thresholds = hn::Set(Tag<T>(), threshold);
  for (size_t i = 0; i < count; i += kMaskWordBits) {
    const T* block = HidePointer(values + i);
    mask[i / kMaskWordBits] = CompareBlock(block, thresholds) | CompareBlock(block + 16, thresholds) << 16;
  }
  if (count % kMaskWordBits != 0) mask[count / kMaskWordBits] &= (1U << count % kMaskWordBits) - 1;
}

size_t CountFlatRuns(const uint32_t* mask, size_t word_count) {
  // A last word without a partner has at most 16 runs.
  size_t run_count = word_count % 2 * kMaskWordBits / 2;
  uint64_t carry = 0;
  for (size_t i = 0; i + 2 <= word_count; i += 2) {
    uint64_t bits;
    hwy::CopyBytes<sizeof(bits)>(mask + i, &bits);
    run_count += std::popcount(bits & ~(bits << 1 | carry));
    carry = bits >> 63;
  }
  return run_count;
}

template <class T>
double SumFiniteValues(const T* values, size_t count) {
  constexpr size_t kBlockLength = 8;
  // Loading from `kBlockLength - n` entries in gives a mask of the first n values of a block.
  static constexpr int64_t kMasks[2 * kBlockLength] = {-1, -1, -1, -1, -1, -1, -1, -1};
  const size_t tail_count = count % kBlockLength;
  const T* tail = values + (count - tail_count);
  Vec<double> sums[kBlockLength / 2];
  Unroll<kBlockLength / 2>([&](size_t i) {
    const auto mask = hn::BitCast(kF64, hn::LoadU(Tag<int64_t>(), kMasks + kBlockLength - tail_count + 2 * i));
    sums[i] = hn::And(LoadAsDouble(tail + 2 * i), mask);
  });
  HWY_UNROLL(1)
  for (const T* block = values; block != tail; block += kBlockLength) {
    block = HidePointer(block);
    Unroll<kBlockLength / 2>([&](size_t i) { sums[i] = hn::Add(sums[i], LoadAsDouble(block + 2 * i)); });
  }
  double sum = hn::ReduceSum(kF64, hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])));
  if (std::isfinite(sum)) return sum;
  sum = 0;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i) sum += std::isfinite(values[i]) ? values[i] : 0;
  return sum;
}

template void ThresholdToMask(const float*, size_t, float, uint32_t*);
template void ThresholdToMask(const double*, size_t, double, uint32_t*);
template double SumFiniteValues(const float*, size_t);
template double SumFiniteValues(const double*, size_t);

}  // namespace tensorlane::geometry
