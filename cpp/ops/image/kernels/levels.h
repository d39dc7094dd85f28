// Converts values to 8-bit levels. `levels` is written in whole blocks of kBlockSize.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::image {

// The values of levels 0 and 255.
struct ValueRange {
  double low;
  double high;
};

// A level is (value - low) / (high - low) * 255 in float64, rounded half to even and clamped. NaN gives 0.
void ComputeLevels(const double* values, size_t count, ValueRange range, uint8_t* levels);

// The same result, faster, for a range that IsRangeSafeInFloat32 accepts.
void ComputeLevels(const float* values, size_t count, ValueRange range, uint8_t* levels);
bool IsRangeSafeInFloat32(ValueRange range);

// The same result for the range [0, 255].
void ClampToLevels(const int32_t* values, size_t count, uint8_t* levels);

// Extends `range` to include every finite value. T is float or double.
template <class T>
ValueRange ExtendRange(const T* values, size_t count, ValueRange range);

uint8_t FindMaxLevel(const uint8_t* levels, size_t count);

}  // namespace tensorlane::image
