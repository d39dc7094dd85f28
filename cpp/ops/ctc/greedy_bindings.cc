#include "ops/ctc/greedy.h"
#include "wasm/call.h"

namespace tensorlane::ctc {

EMSCRIPTEN_BINDINGS(ctc_greedy) {
  function(
      "ctcGreedyDecode(blankIndex, mergeRepeated)", +[](int32_t blank_index, bool merge_repeated) {
        return FinishCall(
            GreedyDecode(GetInput(0), GetOptionalInput(1), blank_index, merge_repeated, GetOutput(0), GetOutput(1)));
      });
}

}  // namespace tensorlane::ctc
