#pragma once

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::tensors {

// A tensor in which every element is `value`, a tensor of one element, cast to `dtype`.
Status Full(const Dims& shape, const Source& value, DType dtype, Sink y);

}  // namespace tensorlane::tensors
