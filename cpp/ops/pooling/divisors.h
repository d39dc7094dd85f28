#pragma once

#include <cstddef>

#include "core/dtype.h"
#include "ops/pooling/plan.h"

namespace tensorlane::pooling {

// The windows of a tile, with each input range extended to the elements that count toward a window's divisor.
Axes GetDivisorAxes(const Plan& plan, const Axes& windows, bool count_include_pad);

// The divisor of every window of a tile. Most tiles have the same divisors as the previous one, so it is cached.
class DivisorTable {
 public:
  // For tiles of at most `capacity` windows. `dtype` is float32 or float64.
  DivisorTable(DType dtype, size_t capacity);

  // Valid until the next call.
  const void* GetDivisors(const Axes& divisor_axes);

 private:
  void Rebuild();

  DType dtype_;
  uint8_t* table_;
  Axes cached_axes_;
};

}  // namespace tensorlane::pooling
