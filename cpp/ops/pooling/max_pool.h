#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "ops/pooling/plan.h"

namespace tensorlane::pooling {

Status MaxPool(const Source& x, const Options& options, Sink y);

}  // namespace tensorlane::pooling
