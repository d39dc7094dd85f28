// What both of this family's modules register or call.
#pragma once

#include "ops/windows/plans.h"
#include "wasm/call.h"

namespace tensorlane::windows {

inline void RegisterPadMode() {
  enum_<PadMode>("PadMode")
      .value("constant", PadMode::kConstant)
      .value("edge", PadMode::kEdge)
      .value("reflect", PadMode::kReflect)
      .value("wrap", PadMode::kWrap);
}

// Reports a plan's shape, as that of result 0.
inline int32_t FinishPlan(const Expected<Dims>& shape) {
  return FinishCall(shape ? GetOutput(0).Open(DType::kUint8, *shape) : Error(shape.error()));
}

inline int32_t ReportSlidingWindowShape(int width, int step, int axis, bool pads_end) {
  return FinishPlan(PlanSlidingWindow(GetIntListOperand(0), {width, step}, axis, pads_end));
}

}  // namespace tensorlane::windows
