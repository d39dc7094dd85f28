// Both functions write a tensor of the shape of `points`, in float32 unless `points` is float64.
#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"
#include "core/transform.h"

namespace tensorlane::geometry {

// Applies the inverse of `transform` along a last axis of 2, 3 or 4, and with `clip` limits the result to the image.
Status MapPointsByTransform(const Source& points, const Transform& transform, bool clip, Sink result);

// Applies the inverse of `matrix` along a last axis of 2 or 3.
Status MapPointsByMatrix(const Source& points, const Source& matrix, Sink result);

}  // namespace tensorlane::geometry
