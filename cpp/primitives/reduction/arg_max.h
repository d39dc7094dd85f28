#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::inline reduction {

// The index of each line's first maximum, or first NaN. x is numeric.
Status ArgMax(const Source& x, int32_t axis, bool keep_dims, Sink indices);

}  // namespace tensorlane::inline reduction
