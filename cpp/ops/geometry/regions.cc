#include "ops/geometry/regions.h"

#include <algorithm>
#include <bit>

#include "core/dims.h"
#include "core/scratch.h"
#include "ops/geometry/kernels/probability_map.h"
#include "simd/bitmask.h"
#include "simd/loops.h"

namespace tensorlane::geometry {
namespace {

// An upper bound: the runs of the flat mask, plus one for each row boundary that divides one.
size_t CountRuns(const uint32_t* mask, size_t width, size_t pixel_count) {
  size_t run_count = CountFlatRuns(mask, CeilDiv(pixel_count, kMaskWordBits));
  for (size_t i = width; i < pixel_count; i += width) run_count += mask[i / kMaskWordBits] >> i % kMaskWordBits & 1;
  return run_count;
}

// The index of the first bit in [begin, end) that is set in `mask` XOR `inversion`, or `end`.
[[gnu::always_inline]] inline size_t FindBit(const uint32_t* mask, uint32_t inversion, size_t begin, size_t end) {
  if (begin >= end) return end;
  size_t index = begin / kMaskWordBits;
  const uint32_t bits = (mask[index] ^ inversion) >> begin % kMaskWordBits;
  if (bits != 0) return std::min(end, begin + std::countr_zero(bits));
  for (++index; index * kMaskWordBits < end; index += kLanes<uint32_t>) {
    const auto is_skipped = hn::VecFromMask(kU32, hn::Eq(hn::LoadU(kU32, mask + index), hn::Set(kU32, inversion)));
    const size_t skipped_count = std::countr_one(GetBitmask(is_skipped));
    if (skipped_count == kLanes<uint32_t>) continue;
    index += skipped_count;
    return std::min(end, index * kMaskWordBits + std::countr_zero(mask[index] ^ inversion));
  }
  return end;
}

// With path halving.
uint32_t FindRoot(Run* runs, uint32_t index) {
  while (runs[index].first != index) index = runs[index].first = runs[runs[index].first].first;
  return index;
}

}  // namespace

std::span<const Run> LabelRegions(const uint32_t* mask, int32_t width, int32_t height) {
  const size_t pixel_count = static_cast<size_t>(width) * height;
  auto* runs = Allocate<Run>(CountRuns(mask, width, pixel_count));
  uint32_t run_count = 0;
  uint32_t above = 0;  // the first run of the previous row that may touch the current run
  for (int32_t y = 0; y < height; ++y) {
    const uint32_t row_first_run = run_count;
    const size_t row_begin = static_cast<size_t>(y) * width;
    const size_t row_end = row_begin + width;
    for (size_t position = row_begin; (position = FindBit(mask, 0, position, row_end)) < row_end;) {
      const auto begin = static_cast<int32_t>(position - row_begin);
      position = FindBit(mask, UINT32_MAX, position, row_end);
      const auto end = static_cast<int32_t>(position - row_begin);
      uint32_t root = run_count;
      runs[run_count++] = {y, begin, end, root, Run::kNone};
      while (above < row_first_run && runs[above].end < begin) ++above;
      for (uint32_t i = above; i < row_first_run && runs[i].begin <= end; ++i) {
        const uint32_t other_root = FindRoot(runs, i);
        runs[std::max(root, other_root)].first = std::min(root, other_root);
        root = std::min(root, other_root);
      }
    }
    above = row_first_run;
  }
  // A parent precedes its children, so one forward pass resolves every root. The backward pass builds the lists.
  for (uint32_t i = 0; i < run_count; ++i) runs[i].first = runs[runs[i].first].first;
  for (uint32_t i = run_count; i-- > 0;) {
    if (runs[i].first == i) continue;
    runs[i].next = runs[runs[i].first].next;
    runs[runs[i].first].next = i;
  }
  return {runs, run_count};
}

}  // namespace tensorlane::geometry
