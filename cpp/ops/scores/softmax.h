#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::scores {

// x is a float tensor, and y has its dtype and shape.
Status Softmax(const Source& x, int32_t axis, Sink y);
Status LogSoftmax(const Source& x, int32_t axis, Sink y);

}  // namespace tensorlane::scores
