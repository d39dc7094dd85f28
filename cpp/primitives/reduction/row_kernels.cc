#include "primitives/reduction/row_kernels.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

#include "primitives/reduction/exp_sum.h"
#include "simd/bitmask.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::inline reduction {
namespace {

constexpr size_t kBlockVectors = 8;
template <class T>
constexpr size_t kBlockLength = kBlockVectors * kLanes<T>;

// Bit i is whether element i of a block satisfies the predicate.
template <class T, class Predicate>
HWY_INLINE uint32_t GetBlockBitmask(const T* x, Predicate predicate) {
  x = HidePointer(x);
  uint32_t bits = 0;
  Unroll<kBlockLength<T> / 16>([&](size_t block) {
    const auto get_mask = [&](size_t i) { return predicate(hn::LoadU(Tag<T>(), x + 16 * block + i)); };
    bits |= GetBitmask(NarrowMasksToBytes<T>(get_mask)) << (16 * block);
  });
  return bits;
}

// The index of the first NaN, or `default_index`.
template <class T>
HWY_NOINLINE size_t FindFirstNaN(const T* x, size_t length, size_t default_index) {
  size_t i = 0;
  while (i < length && !HasNaN(hn::LoadU(Tag<T>(), x + i))) i += kLanes<T>;
  while (i < length && !std::isnan(x[i])) ++i;
  return i < length ? i : default_index;
}

}  // namespace

// Each lane tracks its maximum and the first block that contains it. Only the best lane's block is then searched.
template <class T>
bool ArgMaxEachRow(const T* x, size_t row_count, size_t length, int32_t* indices, T* maxima) {
  const Tag<T> d;
  assert(length >= 1);
  bool contains_nan = false;
  for (size_t row = 0; row < row_count; ++row, x += length) {
    size_t index = 0;
    bool may_contain_nan = true;
    if (length < kLanes<T>) {
      HWY_UNROLL(1)
      for (size_t i = 1; i < length; ++i) index = x[i] > x[index] ? i : index;
    } else {
      const bool has_whole_block = length >= kBlockLength<T>;
      Vec<T> first_block[kBlockVectors];
      if (has_whole_block) {
        Unroll<kBlockVectors>([&](size_t i) { first_block[i] = hn::LoadU(d, x + i * kLanes<T>); });
      } else {
        Unroll<kBlockVectors>(
            [&](size_t i) { first_block[i] = hn::LoadU(d, x + std::min(i * kLanes<T>, length - kLanes<T>)); });
      }
      const auto load_first = [&](size_t i) { return first_block[i]; };
      auto best = ReduceTree<kBlockVectors>(load_first, kMaxOp);
      auto sum = ReduceTree<kBlockVectors>(load_first, kAddOp);
      auto starts = hn::Zero(kI32);
      for (size_t next = kBlockLength<T>; next < length; next += kBlockLength<T>) {
        const size_t start = std::min(next, length - kBlockLength<T>);
        const T* block = HidePointer(x + start);
        const auto load = [&](size_t i) { return hn::LoadU(d, block + i * kLanes<T>); };
        const auto block_max = ReduceTree<kBlockVectors>(load, kMaxOp);
        sum = hn::Add(sum, ReduceTree<kBlockVectors>(load, kAddOp));
        const auto is_greater = ConvertMaskToWords<T>(hn::Gt(block_max, best));
        starts = hn::Max(starts, hn::And(is_greater, hn::Set(kI32, static_cast<int32_t>(start))));
        best = kMaxOp(block_max, best);
      }
      const auto max = hn::MaxOfLanes(d, best);
      const auto is_below_max = hn::BitCast(kU32, hn::VecFromMask(d, hn::Lt(best, max)));
      const size_t start = hn::ReduceMin(kU32, hn::Or(hn::BitCast(kU32, starts), is_below_max));
      index = start + std::countr_zero(GetBlockBitmask(x + start, [&](auto v) { return hn::Eq(v, max); }));
      may_contain_nan = HasNaN(sum);
    }
    if (HWY_UNLIKELY(may_contain_nan)) {
      index = FindFirstNaN(x, length, index);
      contains_nan |= std::isnan(x[index]);
    }
    indices[row] = static_cast<int32_t>(index);
    maxima[row] = x[index];
  }
  return contains_nan;
}

template <class T>
double SumExp(const T* x, size_t length, T max) {
  return SumRowExp<false, T>(ScaledExp<T>(), x, length, max, nullptr) / kExpScale;
}

template <class T>
size_t FindFirstIndicesAtLeast(const T* x, size_t length, T threshold, size_t min_count, int32_t* indices) {
  const auto thresholds = hn::Set(Tag<T>(), threshold);
  size_t count = 0;
  for (size_t offset = 0; offset < length && count < min_count; offset += kBlockLength<T>) {
    uint32_t bits = ~GetBlockBitmask(x + offset, [&](auto v) { return hn::Lt(v, thresholds); });
    if (bits == 0) continue;
    bits &= ~uint32_t{0} >> (32 - std::min(kBlockLength<T>, length - offset));
    for (; bits != 0; bits &= bits - 1) indices[count++] = static_cast<int32_t>(offset + std::countr_zero(bits));
  }
  return count;
}

template bool ArgMaxEachRow(const float*, size_t, size_t, int32_t*, float*);
template bool ArgMaxEachRow(const double*, size_t, size_t, int32_t*, double*);
template bool ArgMaxEachRow(const int64_t*, size_t, size_t, int32_t*, int64_t*);
template double SumExp(const float*, size_t, float);
template double SumExp(const double*, size_t, double);
template size_t FindFirstIndicesAtLeast(const float*, size_t, float, size_t, int32_t*);
template size_t FindFirstIndicesAtLeast(const double*, size_t, double, size_t, int32_t*);
template size_t FindFirstIndicesAtLeast(const int64_t*, size_t, int64_t, size_t, int32_t*);

}  // namespace tensorlane::inline reduction
