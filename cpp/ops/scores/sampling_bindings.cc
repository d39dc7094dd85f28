#include "ops/scores/sample_logits.h"
#include "wasm/call.h"

namespace tensorlane::scores {

EMSCRIPTEN_BINDINGS(sampling) {
  value_object<SamplingOptions>("SamplingOptions")
      .field("temperature", &SamplingOptions::temperature)
      .field("topK", &SamplingOptions::top_k)
      .field("topP", &SamplingOptions::top_p)
      .field("minP", &SamplingOptions::min_p)
      .field("repetitionPenalty", &SamplingOptions::repetition_penalty)
      .field("random", &SamplingOptions::random);
  function(
      "sampleLogits(options)", +[](const SamplingOptions& options) {
        return FinishCall(SampleLogits(GetInput(0), GetOptionalInput(1), GetOptionalInput(2), options, GetOutput(0)));
      });
}

}  // namespace tensorlane::scores
