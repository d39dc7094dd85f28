#pragma once

#include <cstdint>

#include "core/dims.h"
#include "core/dtype.h"
#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::windows {

enum class PadSide : int32_t { kRight, kLeft };

struct PadBatchOptions {
  int32_t length;
  PadSide side;
  DType dtype;
  DType mask_dtype;
};

// Writes the mask for sequences of the int32 `lengths`, and fills `values`, [N, length, ...item_shape], with `value`.
// The caller then copies the sequences into `values`: both are host arrays, and one host call per sequence would cost
// more than copying a short one.
Status CreatePaddedBatch(const Source& lengths, const Dims& item_shape, const Source& value,
                         const PadBatchOptions& options, Sink values, Sink mask);

}  // namespace tensorlane::windows
