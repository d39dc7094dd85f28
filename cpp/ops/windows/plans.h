// Validation and result shapes, which the ops and `outputShape` share.
#pragma once

#include <cstdint>

#include "core/dims.h"
#include "core/status.h"
#include "primitives/padding/padded_axis.h"
#include "primitives/padding/windows.h"

namespace tensorlane::windows {

// With `pads_end`, a window starts at every step within x.
Expected<Dims> PlanSlidingWindow(const Dims& input_shape, Windows windows, int32_t axis, bool pads_end);

Expected<Dims> PlanUnfold(const Dims& input_shape, Windows windows, int32_t axis);

// `pads` is every axis's begin, then every end.
Expected<Dims> PlanPad(const Dims& input_shape, const Dims& pads, PadMode mode);

}  // namespace tensorlane::windows
