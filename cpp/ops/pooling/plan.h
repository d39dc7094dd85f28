// The plan that the pooling ops share: validates ONNX's attributes and converts them to axes.
#pragma once

#include <optional>

#include "core/dims.h"
#include "core/sink.h"
#include "core/status.h"
#include "ops/pooling/axis.h"

namespace tensorlane::pooling {

enum class AutoPad { kNotSet, kSameUpper, kSameLower, kValid };
enum class Layout { kChannelsFirst, kChannelsLast };

struct Options {
  Dims kernel_shape;
  std::optional<Dims> strides;
  std::optional<Dims> pads;
  std::optional<Dims> dilations;
  AutoPad auto_pad;
  bool ceil_mode;
  Layout layout;
  int storage_order;
};

struct Plan {
  Dims output_shape;
  // Unless the output is empty, adjacent axes are merged where possible. The first is always an identity axis.
  Axes axes;
  // The end padding of each of `axes`, excluding what ceil_mode adds.
  int64_t end_pads[kMaxRank];
};

// Validates `options`, and opens `output` with `dtype` and the output shape. `plan` must be empty; it is not
// returned because copying it measurably slows a small call.
Status InitializePlan(const Dims& shape, const Options& options, DType dtype, Sink& output, Plan& plan);

}  // namespace tensorlane::pooling
