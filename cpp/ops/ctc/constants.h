#pragma once

#include <cstdint>
#include <limits>

namespace tensorlane::ctc {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// The logarithm of a probability of 0.
constexpr double kLogZero = -kInfinity;
// An absent class id or index.
constexpr int32_t kNone = -1;

}  // namespace tensorlane::ctc
