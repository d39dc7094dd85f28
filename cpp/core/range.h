#pragma once

#include <cstdint>

namespace tensorlane::inline core {

// The half-open interval [begin, end).
template <class T>
struct BasicRange {
  T begin = 0;
  T end = 0;

  T size() const { return end - begin; }
  bool operator==(const BasicRange&) const = default;
};

// Signed and 64 bits wide, for plans: padding makes coordinates negative.
using Range = BasicRange<int64_t>;

}  // namespace tensorlane::inline core
