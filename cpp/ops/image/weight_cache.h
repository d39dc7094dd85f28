#pragma once

#include <cstddef>

#include "ops/image/band.h"
#include "ops/image/kernels/weights.h"
#include "ops/image/pillow_filter.h"

namespace tensorlane::image {

// Computes the weights of a filter's windows, and reuses those of the window one period earlier if they are equal.
class WeightCache {
 public:
  // No window has more than `max_tap_count` taps. `period` is the filter's, or 1.
  WeightCache(const PillowFilter& filter, size_t max_tap_count, size_t period);

  // The size of the largest window, in units of sizeof(WindowWeights).
  size_t GetMaxSlotCount() const { return WindowWeights::GetSlotCount(max_tap_count_ / 2 + 1); }
  size_t period() const { return period_; }

  // Returns cached weights, or else fills and returns `storage`, which must stay intact until it is passed for the same
  // output modulo the period, or until Clear. With `has_leading_zero`, the weights start one input before `window`.
  const WindowWeights* GetWeights(size_t output, IndexRange window, bool has_leading_zero, WindowWeights* storage);

  void Clear();

 private:
  struct Entry {
    double center_offset;  // from the start of the window
    size_t tap_count;      // 0 in an empty entry
    const WindowWeights* weights;
    bool has_leading_zero;
    bool is_stable;
  };

  const PillowFilter& filter_;
  size_t max_tap_count_;
  size_t period_;
  Entry* entries_;
  double* coefficients_;
};

}  // namespace tensorlane::image
