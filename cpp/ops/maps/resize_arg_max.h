#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "ops/maps/geometry.h"

namespace tensorlane::maps {

// The argmax over classes of float32 or float16 logits after a bilinear `Resize`, in which a tap of weight 0 is
// ignored.
Status ResizeArgMax(const Source& logits, const ResizeParams& params, Sink classes);

}  // namespace tensorlane::maps
