#include "primitives/reduction/byte_arg_max.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <limits>

#include "simd/bitmask.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::inline reduction {
namespace {

constexpr size_t kBlockLength = 2 * kVectorBytes;

// Highway's MaxOfLanes uses byte shuffles, whose masks V8 rebuilds at every use.
template <class T>
HWY_INLINE Vec<T> BroadcastMax(Vec<T> bytes) {
  const Tag<T> d;
  const auto reduce_lanes = [&](auto move) { bytes = hn::Max(bytes, hn::BitCast(d, move(hn::BitCast(kU32, bytes)))); };
  reduce_lanes([](auto words) { return hn::Shuffle1032(words); });
  reduce_lanes([](auto words) { return hn::Shuffle2301(words); });
  reduce_lanes([](auto words) { return hn::ShiftRight<16>(words); });
  reduce_lanes([](auto words) { return hn::ShiftRight<8>(words); });
  return hn::TableLookupBytes(bytes, hn::Zero(d));
}

}  // namespace

template <class T>
void ArgMaxByteRows(const T* x, size_t row_count, size_t length, int32_t* indices) {
  assert(length >= 1);
  const Tag<T> d;
  const size_t last_block = (length - 1) / kBlockLength * kBlockLength;
  // A minimum with these replaces the elements past a row with the lowest value.
  Vec<T> limits[2];
  Unroll<2>([&](size_t i) {
    const size_t count = length - std::min(length, last_block + i * kVectorBytes);
    limits[i] = hn::Xor(LoadPrefixMask<T>(std::min(count, kVectorBytes)), hn::Set(d, std::numeric_limits<T>::min()));
  });
  const auto load = [&](const T* block, size_t i) { return hn::LoadU(d, block + i * kVectorBytes); };
  const auto find_last_block_max = [&](const T* block) {
    return hn::Max(hn::Min(load(block, 0), limits[0]), hn::Min(load(block, 1), limits[1]));
  };
  const auto find_matches = [&](const T* block, Vec<T> max) {
    const auto get_bits = [&](size_t i) { return GetBitmask(hn::VecFromMask(d, hn::Eq(load(block, i), max))); };
    return get_bits(0) | get_bits(1) << kVectorBytes;
  };
  const int32_t* end = indices + row_count;
  if (last_block == 0) {
    HWY_UNROLL(1)
    for (; indices != end; ++indices, x = HidePointer(x + length)) {
      *indices = std::countr_zero(find_matches(x, BroadcastMax<T>(find_last_block_max(x))));
    }
    return;
  }
  for (; indices != end; ++indices, x += length) {
    const T* last = x + last_block;
    auto max = find_last_block_max(last);
    HWY_UNROLL(1)
    for (const T* block = x; block != last; block = HidePointer(block + kBlockLength)) {
      max = hn::Max(max, hn::Max(load(block, 0), load(block, 1)));
    }
    max = BroadcastMax<T>(max);
    const T* block = x;
    while (find_matches(block, max) == 0) block = HidePointer(block + kBlockLength);
    *indices = static_cast<int32_t>(block - x) + std::countr_zero(find_matches(block, max));
  }
}

template void ArgMaxByteRows(const int8_t*, size_t, size_t, int32_t*);
template void ArgMaxByteRows(const uint8_t*, size_t, size_t, int32_t*);

}  // namespace tensorlane::inline reduction
