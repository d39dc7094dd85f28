// Scalar exp and log in double. They give the same bits as the vector functions on every platform, and are much
// smaller than the C library's.
#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include "simd/exp_log.h"

namespace tensorlane::inline simd {

// e^x for any x.
[[gnu::noinline]] inline double Exp(double x) {
  const double at_most_one = hn::GetLane(ExpOfNonPositive(hn::Set(kF64, -std::abs(x))));
  return x > 0 ? 1 / at_most_one : at_most_one;
}

// ln x for finite lanes, subnormal ones included. -Infinity where x <= 0.
[[gnu::noinline]] inline Vec<double> LogOfFinite(Vec<double> x) {
  const auto is_subnormal = hn::Lt(x, hn::Set(kF64, std::numeric_limits<double>::min()));
  const auto normal = hn::IfThenElse(is_subnormal, hn::Mul(x, hn::Set(kF64, 0x1p64)), x);
  const auto correction = hn::IfThenElseZero(is_subnormal, hn::Set(kF64, 64 * std::numbers::ln2));
  return hn::IfThenElse(hn::Gt(x, hn::Zero(kF64)), hn::Sub(LogOfNormal(normal), correction),
                        hn::Set(kF64, -std::numeric_limits<double>::infinity()));
}

// ln x for a finite x. -Infinity where x <= 0.
inline double Log(double x) { return hn::GetLane(LogOfFinite(hn::Set(kF64, x))); }

}  // namespace tensorlane::inline simd
