#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::inline reduction {

constexpr size_t kMaxShortArgMaxLength = 64;

// ArgMaxRows for float rows of 2 to kMaxShortArgMaxLength elements. Returns the number of leading rows that it has
// completed, which is 0 if x may contain NaN. May read past x.
size_t ArgMaxShortRows(const float* x, size_t row_count, size_t length, int32_t* indices, float* maxima);

}  // namespace tensorlane::inline reduction
