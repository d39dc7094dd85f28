// Max pooling with indices of float32, by comparing each element of a window with the maximum so far.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tensorlane::pooling {

// ComputeArgMax may write this many elements past each output.
constexpr size_t kArgMaxOverrun = 16;
constexpr size_t kMaxArgMaxLaneStep = 3;

// A displacement, in elements, in the input buffer and in the flat indices that are returned.
struct Displacement {
  size_t input;
  uint32_t index;
};

// Unpadded windows. The outputs are contiguous.
struct ArgMaxParams {
  struct Level {
    size_t count;
    Displacement step;
  };

  const float* input;
  float* values;
  int32_t* indices;
  // The flat index of `input[0]`, modulo 2^32.
  uint32_t first_index;
  // From the start of a window to each of its elements, in ascending order from 0.
  std::span<const Displacement> kernel;
  Level planes;
  Level rows;
  Level columns;
  // The vectorized loop, whose step is the same in the input and the indices.
  size_t lane_count;
  size_t lane_step;
};

// `may_contain_nan` selects a slower kernel, for which the first NaN of a window is its maximum.
void ComputeArgMax(const ArgMaxParams& params, bool may_contain_nan);

}  // namespace tensorlane::pooling
