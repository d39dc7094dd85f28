#pragma once

#include "core/dims.h"
#include "core/sink.h"
#include "core/source.h"
#include "primitives/padding/padded_axis.h"

namespace tensorlane::windows {

// `pads` is every axis's begin, then every end. `value` is one element of any dtype.
Status Pad(const Source& x, const Dims& pads, PadMode mode, const Source& value, Sink y);

}  // namespace tensorlane::windows
