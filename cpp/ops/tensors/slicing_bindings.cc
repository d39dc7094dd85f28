#include "ops/tensors/concat.h"
#include "ops/tensors/slice.h"
#include "wasm/call.h"

namespace tensorlane::tensors {

EMSCRIPTEN_BINDINGS(slicing) {
  function(
      "slice", +[] {
        const SliceOptions options{GetIntListOperand(1), GetIntListOperand(2), GetOptionalIntListOperand(3),
                                   GetOptionalIntListOperand(4)};
        return FinishCall(Slice(GetInput(0), options, GetOutput(0)));
      });
  function(
      "concat(inputCount, axis)",
      +[](int input_count, int axis) { return FinishCall(Concat(input_count, GetInput, axis, GetOutput(0))); });
}

}  // namespace tensorlane::tensors
