#include "ops/ctc/greedy_plan.h"
#include "wasm/call.h"

namespace tensorlane::ctc {

EMSCRIPTEN_BINDINGS(ctc_shapes) {
  function(
      "ctcGreedyDecodeShapes", +[] {
        Sink classes = GetOutput(0);
        Sink lengths = GetOutput(1);
        const auto lengths_shape = GetOptionalIntListOperand(1);
        return FinishCall(
            OpenGreedyResults(GetIntListOperand(0), lengths_shape ? &*lengths_shape : nullptr, classes, lengths));
      });
}

}  // namespace tensorlane::ctc
