#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::tensors {

// ONNX Concat of get_input(0) to get_input(input_count - 1): at least one tensor, all of one dtype.
Status Concat(int32_t input_count, Source (*get_input)(int index), int32_t axis, Sink y);

}  // namespace tensorlane::tensors
