#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::scores {

// The k largest or smallest elements of each line of a numeric tensor, in order. NaN ranks above every number, and the
// lowest index wins a tie.
Status TopK(const Source& x, int32_t k, int32_t axis, bool largest, Sink values, Sink indices);

}  // namespace tensorlane::scores
