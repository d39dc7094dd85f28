#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "primitives/reduction/axis_tiles.h"

namespace tensorlane::inline reduction {

// The first maximum, or first NaN, of each line of a block. T is the tiling's dtype: float, double or int64_t.
template <class T>
class AxisMaxima {
 public:
  explicit AxisMaxima(const ReductionTiling& tiling);

  // Searches each line from `axis_begin`, which must be 0 if `block.outer_count` is above 1.
  // Returns false only if no maximum is NaN.
  bool Find(AxisReader& reader, const ReductionBlock& block, size_t axis_begin = 0);

  const int32_t* indices() const { return indices_; }
  const T* maxima() const { return maxima_; }

 private:
  const ReductionTiling& tiling_;
  // The second half of each holds the result of the current chunk of a long row.
  int32_t* indices_;
  T* maxima_;
};

}  // namespace tensorlane::inline reduction
