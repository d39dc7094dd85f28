#include "ops/ctc/arpa.h"
#include "ops/ctc/language_model.h"
#include "wasm/call.h"

namespace tensorlane::ctc {

EMSCRIPTEN_BINDINGS(ctc_arpa) {
  function("planArpa", +[] { return FinishCall(PlanArpa(GetInput(0), GetOutput(0), GetOutput(1))); });
  function("parseArpa", +[] { return FinishCall(ParseArpa(GetInput(0), GetInput(1), GetOutput(0))); });
  function("scoreWords", +[] { return FinishCall(ScoreWords(GetInput(0), GetInput(1), GetOutput(0))); });
}

}  // namespace tensorlane::ctc
