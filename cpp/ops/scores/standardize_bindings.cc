#include "ops/scores/standardize.h"
#include "wasm/call.h"

namespace tensorlane::scores {

EMSCRIPTEN_BINDINGS(standardize) {
  function(
      "standardize(axis, epsilon, variance)", +[](int32_t axis, double epsilon, bool normalizes_variance) {
        return FinishCall(Standardize(GetInput(0), axis, epsilon, normalizes_variance, GetOutput(0)));
      });
}

}  // namespace tensorlane::scores
