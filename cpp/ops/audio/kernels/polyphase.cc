#include "ops/audio/kernels/polyphase.h"

#include <array>
#include <cassert>
#include <span>

#include "simd/loops.h"
#include "simd/reduce.h"

namespace tensorlane::audio {
namespace {

// A filter group at one position of the input.
struct GroupTask {
  const float* coefficients;
  const float* input;
};

// Returns each task's dot products, one per lane. A task alone would wait for the latency of its additions. With
// `kSharesCoefficients`, the two also share those loads, which otherwise limit the speed.
template <bool kSharesCoefficients>
HWY_INLINE std::array<Vec<float>, 2> ApplyFilterGroups(GroupTask first, GroupTask second, size_t tap_count) {
  assert(tap_count > 0 && tap_count % kTapAlignment == 0);
  Vec<float> sums[2][kGroupSize];
  Unroll<kGroupSize>([&](size_t i) { sums[0][i] = sums[1][i] = hn::Zero(kF32); });
  const float* const end = first.input + tap_count;
  HWY_UNROLL(1)
  do {
    const auto first_samples = hn::LoadU(kF32, first.input);
    const auto second_samples = hn::LoadU(kF32, second.input);
    Unroll<kGroupSize>([&](size_t i) {
      const auto taps = hn::Load(kF32, first.coefficients + i * kTapAlignment);
      sums[0][i] += first_samples * taps;
      sums[1][i] +=
          second_samples * (kSharesCoefficients ? taps : hn::Load(kF32, second.coefficients + i * kTapAlignment));
    });
    first = {first.coefficients + kGroupSize * kTapAlignment, first.input + kTapAlignment};
    second = {second.coefficients + kGroupSize * kTapAlignment, second.input + kTapAlignment};
  } while (first.input != end);
  return {ReduceEachVector<float>([&](size_t i) { return sums[0][i]; }, kAddOp),
          ReduceEachVector<float>([&](size_t i) { return sums[1][i]; }, kAddOp)};
}

// A task of a polyphase filter, and its outputs.
struct PolyphaseTask {
  GroupTask group;
  float* output;
  size_t output_count;

  HWY_INLINE void Store(Vec<float> values) const {
    if (HWY_LIKELY(output_count == kGroupSize)) return hn::StoreU(values, kF32, output);
    hn::StoreN(values, kF32, output, output_count);
  }
};

// A task of a Farrow filter, and its output.
struct FarrowTask {
  GroupTask group;
  float* output;
  float fraction;

  HWY_INLINE void Store(Vec<float> values) const {
    alignas(kVectorBytes) float terms[kGroupSize];
    hn::Store(values, kF32, terms);
    *output = terms[0] + fraction * (terms[1] + fraction * (terms[2] + fraction * terms[3]));
  }
};

template <bool kSharesCoefficients, class Task>
HWY_INLINE void RunTasks(const Task& first, const Task& second, size_t tap_count) {
  const auto values = ApplyFilterGroups<kSharesCoefficients>(first.group, second.group, tap_count);
  first.Store(values[0]);
  second.Store(values[1]);
}

}  // namespace

// Each group also computes the outputs one period later, so one cycle of the groups covers two periods.
void ApplyPolyphaseFilter(const PolyphaseFilter& filter, size_t first_group, const float* input, size_t count,
                          float* output) {
  const auto [coefficients, steps, group_count, tap_count, input_period, output_period] = filter;
  // A group with no outputs in the next period waits for another.
  PolyphaseTask pending{};
  HWY_UNROLL(1)
  for (size_t i = 0, offset = 0, group = first_group; i < count;) {
    const auto [input_step, output_step] = steps[group];
    const PolyphaseTask task{{coefficients + group * kGroupSize * tap_count, input + offset}, output + i, output_step};
    if (i + output_period < count) {
      const GroupTask next{task.group.coefficients, task.group.input + input_period};
      RunTasks<true>(task, {next, task.output + output_period, output_step}, tap_count);
    } else if (pending.output) {
      RunTasks<false>(task, pending, tap_count);
      pending.output = nullptr;
    } else {
      pending = task;
    }
    offset += input_step;
    i += output_step;
    group = group + 1 == group_count ? 0 : group + 1;
    if (group != first_group) continue;
    offset += input_period;
    i += output_period;
  }
  if (pending.output) RunTasks<true>(pending, pending, tap_count);
}

// An output waits for the next one of its group, and the two are computed together.
void ApplyFarrowFilter(const FarrowFilter& filter, uint32_t phase, const float* input, size_t count, float* output) {
  const auto [coefficients, group_count, tap_count, up_factor, down_factor] = filter;
  assert(group_count <= kMaxFarrowGroupCount);
  FarrowTask pending_tasks[kMaxFarrowGroupCount] = {};
  const double groups_per_phase = static_cast<double>(group_count) / up_factor;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i, phase += down_factor) {
    input += phase / up_factor;
    phase %= up_factor;
    const double position = phase * groups_per_phase;
    const auto group = static_cast<int32_t>(position);
    const auto fraction = static_cast<float>(position - group);
    const FarrowTask task{{coefficients + group * kGroupSize * tap_count, input}, output + i, fraction};
    FarrowTask& pending = pending_tasks[group];
    if (pending.output) {
      RunTasks<true>(task, pending, tap_count);
      pending.output = nullptr;
    } else {
      pending = task;
    }
  }
  const FarrowTask* previous = nullptr;
  for (const FarrowTask& task : std::span(pending_tasks, group_count)) {
    if (!task.output) continue;
    if (previous) RunTasks<false>(task, *previous, tap_count);
    previous = previous ? nullptr : &task;
  }
  if (previous) RunTasks<true>(*previous, *previous, tap_count);
}

}  // namespace tensorlane::audio
