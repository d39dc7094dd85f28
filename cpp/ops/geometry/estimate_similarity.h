#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"

namespace tensorlane::geometry {

// Writes the float64 [2, 3] similarity that maps the points `source` to the points `target`, both [P, 2], with least
// squared error. Error messages call them `from` and `to`, as the public API does.
Status EstimateSimilarity(const Source& source, const Source& target, Sink result);

}  // namespace tensorlane::geometry
