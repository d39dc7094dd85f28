#include "ops/scores/top_k.h"
#include "primitives/reduction/arg_max.h"
#include "wasm/call.h"

namespace tensorlane::scores {

EMSCRIPTEN_BINDINGS(ranking) {
  function(
      "argMax(axis, keepDims)",
      +[](int32_t axis, bool keep_dims) { return FinishCall(ArgMax(GetInput(0), axis, keep_dims, GetOutput(0))); });
  function(
      "topK(k, axis, largest)", +[](int32_t k, int32_t axis, bool largest) {
        return FinishCall(TopK(GetInput(0), k, axis, largest, GetOutput(0), GetOutput(1)));
      });
}

}  // namespace tensorlane::scores
