#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::audio {

// A filter group is kGroupSize FIR filters over the same input samples. Its coefficients are interleaved in blocks of
// four taps, and its tap count is a multiple of kTapAlignment.
constexpr size_t kGroupSize = 4;
constexpr size_t kTapAlignment = 4;

// How far the input and the output advance after a group.
struct GroupStep {
  uint32_t input_step;
  uint32_t output_step;
};

// A cyclic sequence of groups, each of which computes consecutive outputs.
struct PolyphaseFilter {
  const float* coefficients;
  const GroupStep* steps;
  size_t group_count;
  size_t tap_count;
  // The sums of the steps.
  size_t input_period;
  size_t output_period;
};

// Runs groups from `first_group` until `count` outputs are written. May write 3 floats past the end.
void ApplyPolyphaseFilter(const PolyphaseFilter& filter, size_t first_group, const float* input, size_t count,
                          float* output);

constexpr size_t kMaxFarrowGroupCount = 32;

// The Farrow structure: the phases from 0 to 1 are split into `group_count` intervals, and the filters of an interval's
// group are the coefficients of a cubic polynomial in the position within it.
struct FarrowFilter {
  const float* coefficients;
  size_t group_count;
  size_t tap_count;
  uint32_t up_factor;
  uint32_t down_factor;
};

// The first output is phase / up_factor samples after the start of `input`.
void ApplyFarrowFilter(const FarrowFilter& filter, uint32_t phase, const float* input, size_t count, float* output);

}  // namespace tensorlane::audio
