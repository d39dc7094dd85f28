#include "primitives/strided_copy/run_kernels.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdlib>
#include <cstring>

#include "simd/loops.h"

namespace tensorlane::inline strided_copy {
namespace {

constexpr Tag<uint8_t> kBytes;
constexpr size_t kUnroll = 4;
constexpr size_t kMinDenseRuns = 48;
constexpr size_t kMemcpyBytes = 512;

struct Runs {
  uint8_t* destination;
  ptrdiff_t destination_stride;
  const uint8_t* source;
  ptrdiff_t source_stride;
  ptrdiff_t count;

  template <size_t kUnrollCount, class Copy>
  HWY_INLINE void ForEach(Copy copy) const {
    ptrdiff_t destination_offset = 0;
    ptrdiff_t source_offset = 0;
    const auto copy_next = [&](size_t) {
      copy(destination + destination_offset, source + source_offset);
      destination_offset += destination_stride;
      source_offset += source_stride;
    };
    size_t remaining = count;
    if constexpr (kUnrollCount > 1) {
      HWY_UNROLL(1)
      for (; remaining >= kUnrollCount; remaining -= kUnrollCount) Unroll<kUnrollCount>(copy_next);
    }
    HWY_UNROLL(1)
    for (; remaining > 0; --remaining) copy_next(0);
  }
};

template <size_t kSize>
HWY_INLINE void CopyFixed(uint8_t* destination, const uint8_t* source) {
  if constexpr (kSize < kVectorBytes) {
    hwy::CopyBytes<kSize>(source, destination);
  } else {
    Unroll<kSize / kVectorBytes>([&](size_t i) {
      hn::StoreU(hn::LoadU(kBytes, source + i * kVectorBytes), kBytes, destination + i * kVectorBytes);
    });
  }
}

// Runs of kSize to 2 * kSize - 1 bytes: one move, or two that overlap.
template <size_t kSize>
HWY_INLINE void CopyShort(const Runs& runs, size_t run_bytes) {
  if (kSize == 1 || run_bytes == kSize) return runs.ForEach<kUnroll>(CopyFixed<kSize>);
  runs.ForEach<kUnroll>([last = run_bytes - kSize](uint8_t* destination, const uint8_t* source) {
    CopyFixed<kSize>(destination, source);
    CopyFixed<kSize>(destination + last, source + last);
  });
}

HWY_INLINE void CopyLong(const Runs& runs, size_t run_bytes) {
  constexpr size_t kBlockBytes = 2 * kVectorBytes;
  runs.ForEach<1>([run_bytes](uint8_t* destination, const uint8_t* source) {
    if (run_bytes >= kMemcpyBytes) return void(std::memcpy(destination, source, run_bytes));
    size_t i = 0;
    HWY_UNROLL(1)
    for (; i + 2 * kBlockBytes < run_bytes; i += 2 * kBlockBytes)
      CopyFixed<2 * kBlockBytes>(destination + i, source + i);
    if (i + kBlockBytes < run_bytes) CopyFixed<kBlockBytes>(destination + i, source + i);
    CopyFixed<kBlockBytes>(destination + run_bytes - kBlockBytes, source + run_bytes - kBlockBytes);
  });
}

// Copies several runs per vector if one load covers them, and returns the number of runs copied.
ptrdiff_t ShuffleRuns(uint8_t* destination, const uint8_t* source, ptrdiff_t source_stride, size_t run_bytes,
                      size_t count) {
  const size_t distance = std::max<size_t>(std::abs(source_stride), run_bytes);
  const auto runs_per_vector = static_cast<ptrdiff_t>((kVectorBytes - run_bytes) / distance + 1);
  if (runs_per_vector < 2) return 0;
  const ptrdiff_t min_offset = std::min<ptrdiff_t>(0, (runs_per_vector - 1) * source_stride);
  ShufflePlan plan;
  plan.source_stride = runs_per_vector * source_stride;
  HWY_UNROLL(1)
  for (ptrdiff_t run = 0; run < runs_per_vector; ++run) {
    HWY_UNROLL(1)
    for (size_t i = 0; i < run_bytes; ++i)
      plan.indices[plan.destination_stride++] = run * source_stride - min_offset + i;
  }
  return runs_per_vector *
         static_cast<ptrdiff_t>(RepeatShuffle(destination, count * run_bytes, source + min_offset, plan));
}

}  // namespace

HWY_NOINLINE size_t RepeatShuffle(uint8_t* destination, size_t capacity_bytes, const uint8_t* source,
                                  const ShufflePlan& plan) {
  if (capacity_bytes < kVectorBytes) return 0;
  const auto count = static_cast<ptrdiff_t>((capacity_bytes - kVectorBytes) / plan.destination_stride + 1);
  const auto indices = hn::LoadU(kBytes, plan.indices);
  const auto constants = hn::LoadU(kBytes, plan.constants);
  const Runs iterations{destination, static_cast<ptrdiff_t>(plan.destination_stride), source, plan.source_stride,
                        count};
  iterations.ForEach<kUnroll>([&](uint8_t* output, const uint8_t* input) {
    hn::StoreU(hn::Or(hn::TableLookupBytesOr0(hn::LoadU(kBytes, input), indices), constants), kBytes, output);
  });
  return count;
}

void CopyRuns(uint8_t* destination, ptrdiff_t destination_stride, const uint8_t* source, ptrdiff_t source_stride,
              size_t run_bytes, size_t run_count) {
  assert(run_bytes > 0);
  Runs runs{destination, destination_stride, source, source_stride, static_cast<ptrdiff_t>(run_count)};
  if (static_cast<size_t>(destination_stride) == run_bytes && run_bytes < kVectorBytes && run_count >= kMinDenseRuns) {
    ptrdiff_t copied_count = ShuffleRuns(destination, source, source_stride, run_bytes, run_count);
    if (copied_count == 0 && !std::has_single_bit(run_bytes)) {
      // One whole vector per run: the next run overwrites the excess, and the last runs are copied exactly.
      runs.count = copied_count = static_cast<ptrdiff_t>(run_count - kVectorBytes / run_bytes);
      runs.ForEach<kUnroll>(CopyFixed<kVectorBytes>);
    }
    runs.count = static_cast<ptrdiff_t>(run_count) - copied_count;
    if (runs.count == 0) return;
    runs.destination += copied_count * destination_stride;
    runs.source += copied_count * source_stride;
  }
  if (run_bytes >= 32) return CopyLong(runs, run_bytes);
  if (run_bytes >= 16) return CopyShort<16>(runs, run_bytes);
  if (run_bytes >= 8) return CopyShort<8>(runs, run_bytes);
  if (run_bytes >= 4) return CopyShort<4>(runs, run_bytes);
  if (run_bytes >= 2) return CopyShort<2>(runs, run_bytes);
  CopyShort<1>(runs, run_bytes);
}

}  // namespace tensorlane::inline strided_copy
