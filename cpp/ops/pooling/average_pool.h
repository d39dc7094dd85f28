#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "ops/pooling/plan.h"

namespace tensorlane::pooling {

Status AveragePool(const Source& x, const Options& options, bool count_include_pad, Sink y);

}  // namespace tensorlane::pooling
