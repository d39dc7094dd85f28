#include "ops/audio/operand_binding.h"
#include "ops/audio/resample.h"
#include "wasm/call.h"

namespace tensorlane::audio {

EMSCRIPTEN_BINDINGS(audio_resample) {
  enum_<ResampleFilter>("ResampleFilter")
      .value("kaiser-best", ResampleFilter::kKaiserBest)
      .value("kaiser-fast", ResampleFilter::kKaiserFast)
      .value("hann", ResampleFilter::kHann);
  value_object<ResampleOptions>("ResampleParams")
      .field("inputRate", &ResampleOptions::input_rate)
      .field("outputRate", &ResampleOptions::output_rate)
      .field("filter", &ResampleOptions::filter);

  function(
      "resample(params)", +[](const ResampleOptions& options) {
        const Operands operands;
        return FinishCall(Resample(operands.input, options, operands.GetTableCache(), GetOutput(0)));
      });
  function(
      "resampleRange(params, offset, size, origin, firstOutput, outputCount)",
      +[](const ResampleOptions& options, int32_t offset, int32_t size, double origin, int32_t first_output,
          double output_count) {
        const Operands operands;
        const Range outputs{first_output, first_output + static_cast<int64_t>(output_count)};
        return FinishCall(ResampleRange(Signal(operands.input, offset, size), static_cast<int64_t>(origin), outputs,
                                        options, operands.GetTableCache(), GetOutput(0)));
      });
  // The result's shape is the context length.
  function(
      "resampleContextShape(params)", +[](const ResampleOptions& options) {
        const auto plan = PlanResample(options);
        if (!plan) return FinishCall(Error(plan.error()));
        return FinishCall(GetOutput(0).Open(DType::kFloat32, {static_cast<int64_t>(plan->GetContextLength())}));
      });
}

}  // namespace tensorlane::audio
