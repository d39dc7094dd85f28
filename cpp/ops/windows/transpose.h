#pragma once

#include <optional>

#include "core/dims.h"
#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::windows {

// Axis i of y is axis perm[i] of x. Without `perm`, the axes are reversed.
Status Transpose(const Source& x, const std::optional<Dims>& perm, Sink y);

}  // namespace tensorlane::windows
