// Quantization with one scale and zero point: Arm NN's ops, and the per-tensor case of ONNX's.
#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "primitives/quantize/quantizer.h"

namespace tensorlane::quantization {

Status Quantize(const Source& x, const Quantization& quantization, RoundingMode rounding_mode, Sink y);

// The values of `q` must be in the range of `quantization.dtype`.
Status Dequantize(const Source& q, const Quantization& quantization, DType output_dtype, Sink y);

}  // namespace tensorlane::quantization
