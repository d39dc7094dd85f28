// Highway, with static dispatch and the 128-bit vectors that WebAssembly has, and the loops that kernels share.
#pragma once

#include <hwy/highway.h>

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/copy.h"
#include "core/scratch.h"

#ifdef __EMSCRIPTEN__
static_assert(HWY_TARGET == HWY_WASM, "compile with -msimd128");
#endif

namespace tensorlane::inline simd {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kVectorBytes = 16;
template <class T>
constexpr size_t kLanes = kVectorBytes / sizeof(T);
template <class T>
using Tag = hn::Full128<T>;
template <class T>
using Vec = hn::Vec<Tag<T>>;

constexpr Tag<float> kF32;
constexpr Tag<double> kF64;
constexpr Tag<int32_t> kI32;
constexpr Tag<uint32_t> kU32;

// Calls step(0) to step(kCount - 1), unrolled, so that arrays of vectors stay in registers.
template <size_t kCount, class Step>
HWY_INLINE void Unroll(Step step) {
  HWY_UNROLL(kCount)
  for (size_t i = 0; i < kCount; ++i) step(i);
}

// Covers `count` outputs with calls of body(i, block), each of which stores outputs i to i + kBlock - 1 at `block`.
// The last block may read past the input (see kOverreadBytes), but at most `output_capacity` elements are written.
template <size_t kBlock, class Out, class Body>
HWY_INLINE void ForEachBlock(size_t count, Out* output, size_t output_capacity, Body body) {
  assert(count <= output_capacity);
  Out tail[kBlock];
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i < count; i += kBlock) body(i, i + kBlock <= output_capacity ? output + i : tail);
  if (i > output_capacity) CopyRows(output + i - kBlock, 0, tail, 0, (count + kBlock - i) * sizeof(Out), 1);
}

template <size_t kBlock, class Out, class Body>
HWY_INLINE void ForEachBlock(size_t count, Out* output, Body body) {
  ForEachBlock<kBlock>(count, output, count, body);
}

// Returns `vector`, and hides its value range from the optimizer, at no run-time cost. LLVM makes conversions and
// comparisons unsigned when it can prove their operands non-negative, and on x86 those take up to eight instructions.
template <class V>
HWY_INLINE V OptimizationBarrier(V vector) {
#ifdef __EMSCRIPTEN__
  asm("" : "+r"(vector.raw));
#endif
  return vector;
}

// Four integers of at most 32 bits, widened.
template <class T>
HWY_INLINE Vec<int32_t> LoadWidened(const T* source) {
  if constexpr (sizeof(T) == 4) {
    return hn::BitCast(kI32, hn::LoadU(Tag<T>(), source));
  } else {
    return OptimizationBarrier(hn::PromoteTo(kI32, hn::LoadU(hn::Rebind<T, Tag<int32_t>>(), source)));
  }
}

// Stores the 16 integers of get_vector(0) to get_vector(3), each saturated to the range of T.
template <class T, class GetVector>
HWY_INLINE void StoreNarrowed(T* destination, GetVector get_vector) {
  const Tag<T> d;
  if constexpr (sizeof(T) == 4) {
    Unroll<4>([&](size_t i) { hn::StoreU(hn::BitCast(d, get_vector(i)), d, destination + 4 * i); });
  } else if constexpr (sizeof(T) == 2) {
    Unroll<2>([&](size_t i) {
      hn::StoreU(hn::OrderedDemote2To(d, get_vector(2 * i), get_vector(2 * i + 1)), d, destination + 8 * i);
    });
  } else {
    const Tag<int16_t> d16;
    const auto low = hn::OrderedDemote2To(d16, get_vector(0), get_vector(1));
    hn::StoreU(hn::OrderedDemote2To(d, low, hn::OrderedDemote2To(d16, get_vector(2), get_vector(3))), d, destination);
  }
}

// Adding this to a float of magnitude below 2^22 rounds it to an integer, ties to even, held in the sum's low bits.
constexpr float kRoundingBias = 12582912.0F;
constexpr int32_t kRoundingBiasBits = 0x4B400000;

}  // namespace tensorlane::inline simd
