#include "ops/pooling/axis.h"

#include <cassert>

namespace tensorlane::pooling {

Range FindIndicesInBounds(int64_t start, int64_t step, int64_t count, int64_t limit) {
  assert(step > 0);
  const auto find_lower_bound = [&](int64_t value) {
    if (start >= value) return int64_t{0};
    return start + (count - 1) * step < value ? count : CeilDiv(value - start, step);
  };
  const int64_t begin = find_lower_bound(0);
  return {begin, std::max(begin, find_lower_bound(limit))};
}

}  // namespace tensorlane::pooling
