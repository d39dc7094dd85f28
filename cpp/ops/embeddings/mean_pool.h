#pragma once

#include <optional>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::embeddings {

// The mean of float x [N, T, D] over the tokens whose numeric `mask` [N, T] is non-zero, or zeros if there is none.
Status MeanPool(const Source& x, const std::optional<Source>& mask, Sink y);

}  // namespace tensorlane::embeddings
