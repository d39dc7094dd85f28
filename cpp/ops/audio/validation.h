#pragma once

#include <cstdint>

#include "core/source.h"
#include "core/status.h"

namespace tensorlane::audio {

// The limit on the FFT length and on the filter count.
constexpr int32_t kMaxSpectrumSize = 65536;

Status RequireInRange(const char* name, double value, double min_value, double max_value);
Status RequirePositive(const char* name, double value);
Status RequireFinite(const char* name, double value);

// Fails unless `window` is 1-D with 1 to `fft_length` weights.
Status ValidateWindow(const Source& window, int32_t fft_length);

}  // namespace tensorlane::audio
