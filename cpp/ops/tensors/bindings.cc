#include "ops/tensors/fill.h"
#include "wasm/call.h"

namespace tensorlane::tensors {

EMSCRIPTEN_BINDINGS(tensors) {
  function(
      "full(dtype)",
      +[](DType dtype) { return FinishCall(Full(GetIntListOperand(0), GetInput(1), dtype, GetOutput(0))); });
}

}  // namespace tensorlane::tensors
