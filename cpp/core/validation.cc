#include "core/validation.h"

#include <algorithm>

namespace tensorlane::inline core {

Status RequireAtLeast(const char* name, int64_t value, int64_t min_value) {
  TL_REQUIRE(value >= min_value, "{} must be at least {}, received {}", name, min_value, value);
  return {};
}

Status ResolveAxis(int rank, int32_t* axis) {
  TL_REQUIRE(rank > 0, "axis {} does not exist in a tensor of rank 0", *axis);
  TL_REQUIRE(*axis >= -rank && *axis < rank, "axis must be from {} to {} for rank {}, received {}", -rank, rank - 1,
             rank, *axis);
  if (*axis < 0) *axis += rank;
  return {};
}

Expected<size_t> CountWithinLimits(const Dims& shape) {
  TL_REQUIRE(shape.size() <= kMaxRank, "the result must have rank at most {}, but its shape is {}", kMaxRank, shape);
  int64_t count = 1;
  int64_t size_bits = 0;
  for (const int64_t size : shape) {
    size_bits |= size;
    count = std::min(count * (size & kMaxElements), kMaxElements + 1);
  }
  TL_REQUIRE((size_bits | count) <= kMaxElements, "the result must have at most {} elements, but its shape is {}",
             kMaxElements, shape);
  return static_cast<size_t>(count);
}

}  // namespace tensorlane::inline core
