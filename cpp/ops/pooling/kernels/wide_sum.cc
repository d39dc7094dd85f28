#include "ops/pooling/kernels/wide_sum.h"

#include <cassert>
#include <utility>

#include "core/dims.h"
#include "ops/pooling/kernels/reduce_loops.h"

namespace tensorlane::pooling {
namespace {

constexpr size_t kLaneCount = kLanes<float>;
// The windows, one group apart, that share the sum of their common groups.
constexpr size_t kSharedCount = 4;

// At each of `length` positions, sums a group and the first kLastSize pixels of it.
template <size_t kLastSize, bool kHasOneChannel>
void SumGroups(const WideSumParams& params, size_t length) {
  const float* pixels[kGroupSize];
  Unroll<kGroupSize>([&](size_t x) { pixels[x] = params.input + x * params.channel_count; });
  float* group_sums = params.group_sums;
  float* last_group_sums = params.last_group_sums;
  auto next = hn::LoadU(kF32, params.input);
  HWY_UNROLL(1)
  for (const float* end = group_sums + length; group_sums < end;) {
    Unroll<kBlockVectors>([&](size_t i) {
      Vec<float> values[kGroupSize];
      if constexpr (kHasOneChannel) {
        values[0] = std::exchange(next, hn::LoadU(kF32, pixels[0] + (i + 1) * kLaneCount));
        values[1] = OptimizationBarrier(hn::CombineShiftRightLanes<1>(kF32, next, values[0]));
        values[2] = OptimizationBarrier(hn::CombineShiftRightLanes<2>(kF32, next, values[0]));
        values[3] = OptimizationBarrier(hn::CombineShiftRightLanes<3>(kF32, next, values[0]));
      } else {
        Unroll<kGroupSize>([&](size_t x) { values[x] = hn::LoadU(kF32, pixels[x] + i * kLaneCount); });
      }
      Vec<float> sum;
      Unroll<kGroupSize>([&](size_t x) {
        sum = x == 0 ? values[x] : hn::Add(sum, values[x]);
        if (x + 1 == kLastSize) hn::StoreU(sum, kF32, last_group_sums + i * kLaneCount);
      });
      hn::StoreU(sum, kF32, group_sums + i * kLaneCount);
    });
    Unroll<kGroupSize>([&](size_t x) { pixels[x] = HidePointer(pixels[x] + kBlockVectors * kLaneCount); });
    group_sums = HidePointer(group_sums + kBlockVectors * kLaneCount);
    last_group_sums = HidePointer(last_group_sums + kBlockVectors * kLaneCount);
  }
}

// Sums `group_count` full groups and the last one per window, and divides. kGroupCount is `group_count` if that is
// less than kSharedCount - 1, and otherwise 0. kChannelCount is 0 if it is dynamic.
template <size_t kGroupCount, size_t kChannelCount>
bool AverageGroups(const WideSumParams& params, size_t group_count) {
  const size_t step = kGroupSize * (kChannelCount > 0 ? kChannelCount : params.channel_count);
  const float* group_sums = params.group_sums;
  const float* last_group_sums = params.last_group_sums + group_count * step;
  const float* divisors = params.column_divisors;
  float* output = params.output;
  const size_t length = params.output_length;
  const auto row_divisor = hn::Set(kF32, params.row_divisor);
  FiniteCheck<2> check;

  const auto average_windows = [&](size_t offset) TL_INLINE_LAMBDA {
    const float* groups = HidePointer(group_sums + offset);
    Vec<float> sums[kSharedCount];
    Vec<float> common;
    if constexpr (kGroupCount > 0) {
      Unroll<kSharedCount>([&](size_t i) {
        sums[i] = hn::LoadU(kF32, groups + i * step);
        if (kGroupCount == 2) sums[i] = hn::Add(sums[i], hn::LoadU(kF32, groups + (i + 1) * step));
      });
    } else {
      // Every window contains groups 3 to group_count - 1. Nothing is subtracted, so a sum depends only on its window.
      const float* common_end = HidePointer(groups + group_count * step);
      const float* group = groups + (kSharedCount - 1) * step;
      common = group_count % 2 == 0 ? hn::LoadU(kF32, group) : hn::Zero(kF32);
      HWY_UNROLL(1)
      for (group += group_count % 2 == 0 ? step : 0; group != common_end; group = HidePointer(group + 2 * step)) {
        common = hn::Add(common, hn::Add(hn::LoadU(kF32, group), hn::LoadU(kF32, group + step)));
      }
      const auto load = [&](const float* first, size_t index) { return hn::LoadU(kF32, first + index * step); };
      const auto suffix = hn::Add(load(groups, 1), load(groups, 2));
      const auto prefix = hn::Add(load(common_end, 0), load(common_end, 1));
      sums[0] = hn::Add(load(groups, 0), suffix);
      sums[1] = hn::Add(suffix, load(common_end, 0));
      sums[2] = hn::Add(load(groups, 2), prefix);
      sums[3] = hn::Add(prefix, load(common_end, 2));
    }
    const float* last_groups = HidePointer(last_group_sums + offset);
    const float* window_divisors = HidePointer(divisors + offset);
    float* destination = HidePointer(output + offset);
    Unroll<kSharedCount>([&](size_t i) {
      auto sum = hn::Add(sums[i], hn::LoadU(kF32, last_groups + i * step));
      if constexpr (kGroupCount == 0) sum = hn::Add(sum, common);
      check.Update(i, ToBytes(sum));
      const auto divisor = hn::Mul(hn::LoadU(kF32, window_divisors + i * step), row_divisor);
      hn::StoreU(hn::Div(sum, divisor), kF32, destination + i * step);
    });
  };

  HWY_UNROLL(1)
  for (size_t block = 0; block < length; block += kSharedCount * step) {
    HWY_UNROLL(1)
    for (size_t offset = 0; offset < step; offset += kLaneCount) average_windows(block + offset);
  }
  return check.HasFailed();
}

// The first index of each table is whether there is one channel.
constexpr void (*kSumKernels[2][kGroupSize])(const WideSumParams&, size_t) = {
    {SumGroups<1, false>, SumGroups<2, false>, SumGroups<3, false>, SumGroups<4, false>},
    {SumGroups<1, true>, SumGroups<2, true>, SumGroups<3, true>, SumGroups<4, true>}};
constexpr bool (*kAverageKernels[2][kSharedCount - 1])(const WideSumParams&, size_t) = {
    {AverageGroups<1, 0>, AverageGroups<2, 0>, AverageGroups<0, 0>},
    {AverageGroups<1, 1>, AverageGroups<2, 1>, AverageGroups<0, 1>}};

}  // namespace

bool AverageWideWindows(const WideSumParams& params) {
  assert(params.kernel_size > kGroupSize);
  const size_t group_count = (params.kernel_size - 1) / kGroupSize;
  const size_t step = kGroupSize * params.channel_count;
  kSumKernels[params.channel_count == 1][(params.kernel_size - 1) % kGroupSize](
      params, RoundUp(params.output_length, kSharedCount * step) + group_count * step);
  return kAverageKernels[params.channel_count == 1][std::min(group_count, kSharedCount - 1) - 1](params, group_count);
}

}  // namespace tensorlane::pooling
