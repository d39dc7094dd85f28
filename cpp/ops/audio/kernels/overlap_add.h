#pragma once

#include <cstddef>

namespace tensorlane::audio {

// sums[i] += frame[i] * window[i]
void AddWindowedFrame(const float* frame, const float* window, size_t length, float* sums);

// values[i] *= factors[i]
void MultiplyInPlace(const float* factors, size_t count, float* values);

// Whether every value is above `threshold`, which NaN is not.
bool AreAllAbove(const float* values, size_t count, float threshold);

// values[i] = numerator / values[i]. May write 3 floats past the end.
void InvertInPlace(float numerator, size_t count, float* values);

}  // namespace tensorlane::audio
