#pragma once

#include "core/dims.h"
#include "core/sink.h"

namespace tensorlane::ctc {

// Validates the shapes of GreedyDecode's inputs, and opens its results. `lengths_shape` may be null.
Status OpenGreedyResults(const Dims& logits_shape, const Dims* lengths_shape, Sink& classes, Sink& lengths);

}  // namespace tensorlane::ctc
