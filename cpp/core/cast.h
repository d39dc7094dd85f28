#pragma once

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::inline core {

// Between any two dtypes but string, by the rules of Convert. With `is_host_vectorized`, the host converts its own
// arrays where it can, in one pass where tiles make three.
Status Cast(const Source& x, DType dtype, bool is_host_vectorized, Sink y);

}  // namespace tensorlane::inline core
