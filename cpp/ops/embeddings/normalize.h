#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"
#include "primitives/reduction/normalization.h"

namespace tensorlane::embeddings {

// x / max(L2 norm, 1e-12) along an axis of a float tensor.
inline Status Normalize(const Source& x, int32_t axis, Sink y) {
  return NormalizeAlongAxis(x, axis, {.kind = NormalizationKind::kL2, .epsilon = 1e-12}, y);
}

}  // namespace tensorlane::embeddings
