#include "ops/quantization/linear.h"
#include "wasm/call.h"

namespace tensorlane::quantization {

EMSCRIPTEN_BINDINGS(quantization_linear) {
  function(
      "quantizeLinear(axis, blockSize, dtype)", +[](int axis, int block_size, DType dtype) {
        return FinishCall(
            QuantizeLinear(GetInput(0), {GetInput(1), GetInput(2), axis, block_size}, dtype, GetOutput(0)));
      });
  function(
      "dequantizeLinear(axis, blockSize, dtype)", +[](int axis, int block_size, DType dtype) {
        return FinishCall(
            DequantizeLinear(GetInput(0), {GetInput(1), GetInput(2), axis, block_size}, dtype, GetOutput(0)));
      });
  function(
      "dynamicQuantizeLinear",
      +[] { return FinishCall(DynamicQuantizeLinear(GetInput(0), GetOutput(0), GetOutput(1))); });
}

}  // namespace tensorlane::quantization
