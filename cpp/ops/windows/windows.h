#pragma once

#include <cstdint>
#include <optional>

#include "core/sink.h"
#include "core/source.h"
#include "primitives/padding/windows.h"

namespace tensorlane::windows {

// `pad_end` is one element of any dtype.
Status SlidingWindow(const Source& x, Windows windows, int32_t axis, const std::optional<Source>& pad_end, Sink y);

Status Unfold(const Source& x, Windows windows, int32_t axis, Sink y);

}  // namespace tensorlane::windows
