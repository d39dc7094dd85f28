#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "ops/maps/geometry.h"

namespace tensorlane::maps {

// PyTorch's `interpolate` without antialiasing, over the last two axes of a float tensor.
Status Resize(const Source& input, const ResizeParams& params, ResizeMode mode, Sink output);

}  // namespace tensorlane::maps
