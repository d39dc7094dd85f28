// Validation that the plans of several families share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dims.h"
#include "core/status.h"

namespace tensorlane::inline core {

// Fails if `value` is below `min_value`.
Status RequireAtLeast(const char* name, int64_t value, int64_t min_value);

// Fails if `*axis` is outside [-rank, rank), and adds `rank` to a negative one.
Status ResolveAxis(int rank, int32_t* axis);

// The element count of a result's shape. Fails if `shape` exceeds kMaxRank or kMaxElements.
Expected<size_t> CountWithinLimits(const Dims& shape);

}  // namespace tensorlane::inline core
