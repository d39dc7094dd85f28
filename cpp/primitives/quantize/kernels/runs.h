#pragma once

#include <algorithm>
#include <cassert>

#include "primitives/quantize/types.h"
#include "simd/constants.h"
#include "simd/loops.h"
#include "simd/pointer_barrier.h"

namespace tensorlane::inline quantize {

// Elements per block: one vector of 8-bit values, or four of float32.
constexpr size_t kQuantizeBlockLength = 16;

// Converts `count` elements with calls of convert_block(input, output, get_scales, get_offsets). get_scales(i) returns
// the scales of the block's vector i, and get_offsets(i) its zero points plus kZeroPointBias.
template <int32_t kZeroPointBias, class In, class Out, class ConvertBlock>
HWY_INLINE HWY_FLATTEN void ConvertRuns(const In* input, size_t count, const ParameterRuns& runs, Out* output,
                                        ConvertBlock convert_block) {
  assert(runs.first_run_length > 0 && runs.first_run_length <= runs.run_length);
  const float* scales = runs.scales;
  const int32_t* zero_points = runs.zero_points;
  const size_t run_length = runs.run_length;
  const auto bias = SplatConstant<kZeroPointBias>();
  if (run_length == 1) {
    return ForEachBlock<kQuantizeBlockLength>(count, output, [&](size_t offset, Out* block) {
      const float* block_scales = HidePointer(scales + offset);
      const int32_t* block_zero_points = HidePointer(zero_points + offset);
      convert_block(
          HidePointer(input + offset), block, [&](size_t i) { return hn::LoadU(kF32, block_scales + 4 * i); },
          [&](size_t i) { return hn::Add(hn::LoadU(kI32, block_zero_points + 4 * i), bias); });
    });
  }
  // A run's last block overruns into the next run, which overwrites it. Blocks that would overrun `output` are
  // buffered.
  const size_t direct_end = count - std::min(count, kQuantizeBlockLength - 1);
  HWY_UNROLL(1)
  for (size_t offset = 0, end = std::min(runs.first_run_length, count); offset < count;) {
    const auto scale = hn::Set(kF32, *scales++);
    const auto offsets = OptimizationBarrier(hn::Add(hn::Set(kI32, *zero_points++), bias));
    const auto convert = [&](const In* source, Out* destination) {
      convert_block(source, destination, [&](size_t) { return scale; }, [&](size_t) { return offsets; });
    };
    const size_t loop_end = std::min(end, direct_end);
    HWY_UNROLL(1)
    for (; offset + kQuantizeBlockLength < loop_end; offset += 2 * kQuantizeBlockLength) {
      const In* source = HidePointer(input + offset);
      Out* destination = HidePointer(output + offset);
      convert(source, destination);
      convert(source + kQuantizeBlockLength, destination + kQuantizeBlockLength);
    }
    HWY_UNROLL(1)
    for (; offset < end; offset += kQuantizeBlockLength) {
      Out buffer[kQuantizeBlockLength];
      convert(HidePointer(input + offset), offset < direct_end ? output + offset : buffer);
      if (HWY_UNLIKELY(offset >= direct_end)) CopyRows(output + offset, 0, buffer, 0, (end - offset) * sizeof(Out), 1);
    }
    offset = end;
    end += std::min(run_length, count - end);
  }
}

}  // namespace tensorlane::inline quantize
