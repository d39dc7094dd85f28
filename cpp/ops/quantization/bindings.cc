#include "ops/quantization/per_tensor.h"
#include "wasm/call.h"

namespace tensorlane::quantization {

EMSCRIPTEN_BINDINGS(quantization) {
  function(
      "quantize(scale, zeroPoint, dtype)", +[](double scale, int zero_point, DType dtype) {
        return FinishCall(
            Quantize(GetInput(0), {scale, zero_point, dtype}, RoundingMode::kHalfAwayFromZero, GetOutput(0)));
      });
  function(
      "dequantize(scale, zeroPoint, dtype)", +[](double scale, int zero_point, DType dtype) {
        return FinishCall(Dequantize(GetInput(0), {scale, zero_point, dtype}, DType::kFloat32, GetOutput(0)));
      });
}

}  // namespace tensorlane::quantization
