#pragma once

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::scores {

// x is a float tensor, and y has its dtype and shape.
Status Sigmoid(const Source& x, Sink y);

}  // namespace tensorlane::scores
