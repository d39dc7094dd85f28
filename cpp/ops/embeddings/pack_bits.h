#pragma once

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::embeddings {

// numpy.packbits(x > 0, axis=-1) of a numeric tensor.
Status PackBits(const Source& x, Sink y);

}  // namespace tensorlane::embeddings
