#pragma once

#include <optional>

#include "core/dims.h"
#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::tensors {

struct SliceOptions {
  Dims starts;
  Dims ends;
  std::optional<Dims> axes;   // by default 0, 1, 2, ...
  std::optional<Dims> steps;  // by default 1
};

// ONNX Slice.
Status Slice(const Source& x, const SliceOptions& options, Sink y);

}  // namespace tensorlane::tensors
