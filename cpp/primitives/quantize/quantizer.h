// Quantization with one scale and zero point.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/status.h"
#include "primitives/quantize/types.h"

namespace tensorlane::inline quantize {

struct Quantization {
  double scale;
  int32_t zero_point;
  DType dtype;
};

// Requires `scale` to be finite in float32. `name` is the argument's name in the error message.
Status CheckFiniteScale(const char* name, double scale);

// Requires `scale` to be finite and non-zero in float32.
Status CheckScale(const char* name, double scale);

// Quantizes the tiles of a driver. The scale must have passed CheckScale.
class Quantizer {
 public:
  Quantizer(const Quantization& quantization, RoundingMode rounding_mode);

  // The dtype that Run writes: the quantized dtype, or a wider one that a TileWriter narrows without loss.
  DType output_dtype() const { return is_wide_ ? DType::kInt32 : GetUnpackedDType(dtype_); }
  void Run(const float* input, size_t count, void* output) const;

 private:
  float scale_;
  int32_t zero_point_;
  DType dtype_;
  RoundingMode rounding_mode_;
  bool is_wide_;
};

}  // namespace tensorlane::inline quantize
