#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"
#include "core/transform.h"

namespace tensorlane::maps {

// YOLO's instance masks at the image's size. `prototypes` and `coefficients` are float, and `boxes` is numeric.
Status DecodeMasks(const Source& prototypes, const Source& coefficients, const Source& boxes,
                   const Transform& transform, Sink masks);

}  // namespace tensorlane::maps
