#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

namespace tensorlane::inline quantize {

enum class RoundingMode { kHalfToEven, kHalfAwayFromZero };

// The closed interval of an integer dtype's values.
struct QuantizedRange {
  double min;
  double max;

  bool Contains(double value) const { return value >= min && value <= max; }
};

// Empty unless `dtype` is a quantized dtype.
constexpr QuantizedRange GetQuantizedRange(DType dtype) {
  switch (dtype) {
    case DType::kInt4: return {-8, 7};
    case DType::kUint4: return {0, 15};
    case DType::kInt8: return {INT8_MIN, INT8_MAX};
    case DType::kUint8: return {0, UINT8_MAX};
    case DType::kInt16: return {INT16_MIN, INT16_MAX};
    case DType::kUint16: return {0, UINT16_MAX};
    case DType::kInt32: return {INT32_MIN, INT32_MAX};
    default: return {1, 0};
  }
}

// The dtype that the kernels read and write: one byte per value for a 4-bit dtype.
constexpr DType GetUnpackedDType(DType dtype) {
  if (!IsPacked(dtype)) return dtype;
  return dtype == DType::kInt4 ? DType::kInt8 : DType::kUint8;
}

// Zero points up to this magnitude can be added to a rounded float32 exactly.
constexpr int32_t kMaxNarrowZeroPoint = 1 << 20;

constexpr bool IsNarrowZeroPoint(int32_t zero_point) {
  return zero_point >= -kMaxNarrowZeroPoint && zero_point <= kMaxNarrowZeroPoint;
}

// Run-length encoded parameters. The first scale and zero point apply to `first_run_length` elements, and each later
// pair to `run_length` elements.
struct ParameterRuns {
  const float* scales;
  const int32_t* zero_points;
  size_t first_run_length;
  size_t run_length;

  static ParameterRuns CreateUniform(const float* scale, const int32_t* zero_point) {
    return {scale, zero_point, INT32_MAX, INT32_MAX};
  }
};

}  // namespace tensorlane::inline quantize
