// ONNX's quantization operators.
#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "ops/quantization/parameters.h"

namespace tensorlane::quantization {

Status QuantizeLinear(const Source& x, const Parameters& parameters, DType dtype, Sink y);

// The values of `q` and the zero points must be in the range of `dtype`.
Status DequantizeLinear(const Source& q, const Parameters& parameters, DType dtype, Sink y);

// `parameters` receives the scale and the zero point, as two float32.
Status DynamicQuantizeLinear(const Source& x, Sink y, Sink parameters);

}  // namespace tensorlane::quantization
