// Scans for special values. `element_size` is 4 for float32 or 8 for float64.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace tensorlane::pooling {

// The sum in an unspecified order. It is non-finite if any value is, and may also overflow.
double SumElements(const void* values, size_t element_size, size_t count);

// False only if no value is NaN. Infinities of opposite sign give a false positive.
inline bool MayContainNan(const void* values, size_t element_size, size_t count) {
  return std::isnan(SumElements(values, element_size, count));
}

// The same for `run_count` runs of float32 that are `step_bytes` apart. It may also check two vectors past each run.
bool MayContainNanInRuns(const uint8_t* values, size_t run_bytes, size_t run_count, size_t step_bytes);

bool AreAllFinite(const float* values, size_t count);

bool ContainsNegativeInfinity(const float* values, size_t count);

// Sets `destination[i]` to NaN where `source[i]` is NaN.
void CopyNans(const float* source, size_t count, float* destination);

}  // namespace tensorlane::pooling
