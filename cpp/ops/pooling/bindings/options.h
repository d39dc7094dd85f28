// The options that the pooling bindings share. Operand 0 is x or its shape, and operands 1 to 4 are the integer lists.
#pragma once

#include "ops/pooling/plan.h"
#include "wasm/call.h"

namespace tensorlane::pooling {

// A type may be registered only once, and the combined module contains every binding.
inline void RegisterPoolingEnums() {
  static bool is_registered = false;
  if (is_registered) return;
  is_registered = true;
  enum_<AutoPad>("AutoPad")
      .value("NOTSET", AutoPad::kNotSet)
      .value("SAME_UPPER", AutoPad::kSameUpper)
      .value("SAME_LOWER", AutoPad::kSameLower)
      .value("VALID", AutoPad::kValid);
  enum_<Layout>("PoolLayout").value("NCHW", Layout::kChannelsFirst).value("NHWC", Layout::kChannelsLast);
}

inline Options GetOptions(AutoPad auto_pad, bool ceil_mode, Layout layout, int storage_order) {
  return {.kernel_shape = GetIntListOperand(1),
          .strides = GetOptionalIntListOperand(2),
          .pads = GetOptionalIntListOperand(3),
          .dilations = GetOptionalIntListOperand(4),
          .auto_pad = auto_pad,
          .ceil_mode = ceil_mode,
          .layout = layout,
          .storage_order = storage_order};
}

}  // namespace tensorlane::pooling
