#include "primitives/quantize/quantizer.h"

#include <cassert>
#include <cmath>

#include "primitives/quantize/kernels/quantize.h"

namespace tensorlane::inline quantize {

Status CheckFiniteScale(const char* name, double scale) {
  TL_REQUIRE(std::isfinite(static_cast<float>(scale)), "{} must be finite in float32, received {}", name, scale);
  return {};
}

Status CheckScale(const char* name, double scale) {
  TL_REQUIRE(static_cast<float>(scale) != 0, "{} must not be zero in float32, received {}", name, scale);
  return CheckFiniteScale(name, scale);
}

Quantizer::Quantizer(const Quantization& quantization, RoundingMode rounding_mode)
    : scale_(static_cast<float>(quantization.scale)),
      zero_point_(quantization.zero_point),
      dtype_(quantization.dtype),
      rounding_mode_(rounding_mode),
      is_wide_(dtype_ == DType::kInt32 || !IsNarrowZeroPoint(zero_point_)) {
  assert(std::isfinite(scale_) && scale_ != 0);
  assert(!is_wide_ || rounding_mode == RoundingMode::kHalfAwayFromZero);
}

void Quantizer::Run(const float* input, size_t count, void* output) const {
  if (is_wide_) {
    QuantizeWide(input, count, scale_, zero_point_, GetQuantizedRange(dtype_), static_cast<int32_t*>(output));
  } else {
    QuantizeNarrow(input, count, ParameterRuns::CreateUniform(&scale_, &zero_point_), rounding_mode_, dtype_, output);
  }
}

}  // namespace tensorlane::inline quantize
