#include "ops/scores/sigmoid.h"
#include "ops/scores/softmax.h"
#include "wasm/call.h"

namespace tensorlane::scores {

EMSCRIPTEN_BINDINGS(scores) {
  function("softmax(axis)", +[](int32_t axis) { return FinishCall(Softmax(GetInput(0), axis, GetOutput(0))); });
  function("logSoftmax(axis)", +[](int32_t axis) { return FinishCall(LogSoftmax(GetInput(0), axis, GetOutput(0))); });
  function("sigmoid()", +[] { return FinishCall(Sigmoid(GetInput(0), GetOutput(0))); });
}

}  // namespace tensorlane::scores
