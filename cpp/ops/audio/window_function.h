#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tensorlane::audio {

// All but kPeriodicHann are symmetric.
enum class WindowFunction : int32_t { kPovey, kHamming, kHann, kRectangular, kPeriodicHann };

void ComputeWindow(WindowFunction function, std::span<float> weights);

}  // namespace tensorlane::audio
