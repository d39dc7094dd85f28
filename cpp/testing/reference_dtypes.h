// Stored elements one at a time, by arithmetic alone, for the reference implementations.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/dtype.h"

namespace tensorlane::testing {

// Holds every value of every dtype exactly, on x86-64 and on Linux for Arm.
using Exact = long double;

inline Exact DecodeFloat16(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  Exact magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 ? -magnitude : magnitude;
}

inline Exact RoundToHalf(Exact value) {
  if (!std::isfinite(value) || value == 0) return value;
  const int unit = std::max(std::ilogb(value), -14) - 10;
  const Exact rounded = std::ldexp(std::nearbyint(std::ldexp(value, -unit)), unit);
  return std::abs(rounded) > 65504 ? value * INFINITY : rounded;
}

inline int GetBitCount(DType dtype) { return IsPacked(dtype) ? 4 : 8 * GetElementSize(dtype); }

inline size_t GetByteCount(DType dtype, size_t count) { return (count * GetBitCount(dtype) + 7) / 8; }

inline bool IsSigned(DType dtype) {
  using enum DType;
  return dtype == kInt4 || dtype == kInt8 || dtype == kInt16 || dtype == kInt32 || dtype == kInt64;
}

// An integer, modulo the range of an integer dtype.
inline Exact Wrap(Exact value, DType dtype) {
  const Exact range = std::ldexp(1.0L, GetBitCount(dtype));
  Exact rest = std::fmod(value, range);
  if (rest < 0) rest += range;
  return IsSigned(dtype) && rest >= range / 2 ? rest - range : rest;
}

inline Exact ValueAt(const std::vector<uint8_t>& stored, DType dtype, size_t index) {
  if (IsPacked(dtype)) return Wrap(stored.at(index / 2) >> (index % 2 * 4), dtype);
  const auto read = [&](auto value) {
    std::memcpy(&value, &stored.at(index * GetElementSize(dtype)), GetElementSize(dtype));
    return value;
  };
  if (dtype == DType::kFloat32) return read(0.0F);
  if (dtype == DType::kFloat64) return read(0.0);
  if (dtype == DType::kFloat16) return DecodeFloat16(read(uint16_t{0}));
  return Wrap(read(uint64_t{0}), dtype);
}

inline bool Same(Exact a, Exact b) { return a == b || (std::isnan(a) && std::isnan(b)); }

}  // namespace tensorlane::testing
