#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::scores {

// (x - mean) / sqrt(population variance + epsilon) along an axis of a float tensor, or only x - mean.
Status Standardize(const Source& x, int32_t axis, double epsilon, bool normalizes_variance, Sink y);

}  // namespace tensorlane::scores
