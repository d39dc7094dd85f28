// Pooling is separable: reducing along each axis in turn reduces the whole window.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/pooling/axis.h"
#include "ops/pooling/kernels/reduce.h"

namespace tensorlane::pooling {

// Reduces [planes.count, axis.input_size, slice_bytes] to [planes.count, axis.output_size, slice_bytes]. The input
// slices of a plane are contiguous.
struct AxisPass {
  Axis axis;
  Loop planes;
  size_t slice_bytes;
  const uint8_t* input;
  uint8_t* output;
  // In bytes. Must equal `slice_bytes` if that is less than a vector.
  size_t output_slice_step;
};

// Selects the cheapest kernel. May write kOverrunBytes past the output.
void RunPass(ReductionRunner& runner, const AxisPass& pass);

// For an unpadded axis with kernel_size 2. Each window also includes the two slices `row_step` bytes later.
void Run2x2Pass(ReductionRunner& runner, const AxisPass& pass, size_t row_step);

}  // namespace tensorlane::pooling
