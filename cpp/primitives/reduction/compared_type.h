#pragma once

#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::inline reduction {

// The narrowest of float32, float64 and int64 in which the values of a numeric dtype are exactly ordered.
// AxisReader flips the top bit of uint64 to order it as int64.
constexpr DType GetComparisonDType(DType dtype) {
  if (dtype == DType::kFloat32 || GetElementSize(dtype) <= 2) return DType::kFloat32;
  return dtype == DType::kInt64 || dtype == DType::kUint64 ? DType::kInt64 : DType::kFloat64;
}

// Calls visit with a value of the C++ type of such a dtype.
template <class Visit>
void DispatchComparisonType(DType dtype, Visit visit) {
  if (dtype == DType::kFloat32) return visit(float{});
  if (dtype == DType::kFloat64) return visit(double{});
  visit(int64_t{});
}

}  // namespace tensorlane::inline reduction
