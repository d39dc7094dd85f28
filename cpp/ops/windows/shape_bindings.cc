#include "ops/windows/plans.h"
#include "ops/windows/shared_bindings.h"
#include "wasm/call.h"

namespace tensorlane::windows {

EMSCRIPTEN_BINDINGS(windows_shapes) {
  RegisterPadMode();
  function("slidingWindowShape(width, step, axis, padsEnd)", ReportSlidingWindowShape);
  function(
      "unfoldShape(width, step, axis)",
      +[](int width, int step, int axis) { return FinishPlan(PlanUnfold(GetIntListOperand(0), {width, step}, axis)); });
  function(
      "padShape(mode)",
      +[](PadMode mode) { return FinishPlan(PlanPad(GetIntListOperand(0), GetIntListOperand(1), mode)); });
}

}  // namespace tensorlane::windows
