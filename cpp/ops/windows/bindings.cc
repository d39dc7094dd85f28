#include "ops/windows/pad.h"
#include "ops/windows/pad_batch.h"
#include "ops/windows/shared_bindings.h"
#include "ops/windows/transpose.h"
#include "ops/windows/windows.h"
#include "wasm/call.h"

namespace tensorlane::windows {

EMSCRIPTEN_BINDINGS(windows) {
  RegisterPadMode();
  enum_<PadSide>("PadSide").value("right", PadSide::kRight).value("left", PadSide::kLeft);

  function(
      "slidingWindow(width, step, axis)", +[](int width, int step, int axis) {
        return FinishCall(SlidingWindow(GetInput(0), {width, step}, axis, GetOptionalInput(1), GetOutput(0)));
      });
  // For strings and streams, which copy in JavaScript.
  function("planSlidingWindow(width, step, axis, padsEnd)", ReportSlidingWindowShape);
  function(
      "unfold(width, step, axis)", +[](int width, int step, int axis) {
        return FinishCall(Unfold(GetInput(0), {width, step}, axis, GetOutput(0)));
      });
  function(
      "pad(mode)", +[](PadMode mode) {
        return FinishCall(Pad(GetInput(0), GetIntListOperand(1), mode, GetInput(2), GetOutput(0)));
      });
  function(
      "createPaddedBatch(length, side, dtype, maskDtype)",
      +[](int length, PadSide side, DType dtype, DType mask_dtype) {
        return FinishCall(CreatePaddedBatch(GetInput(0), GetIntListOperand(1), GetInput(2),
                                            {length, side, dtype, mask_dtype}, GetOutput(0), GetOutput(1)));
      });
  function("transpose", +[] { return FinishCall(Transpose(GetInput(0), GetOptionalIntListOperand(1), GetOutput(0))); });
}

}  // namespace tensorlane::windows
