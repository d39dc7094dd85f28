#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "ops/pooling/plan.h"

namespace tensorlane::pooling {

Status MaxPoolWithIndices(const Source& x, const Options& options, Sink values, Sink indices);

}  // namespace tensorlane::pooling
