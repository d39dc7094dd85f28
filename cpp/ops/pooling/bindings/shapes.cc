#include "ops/pooling/bindings/options.h"

namespace tensorlane::pooling {

EMSCRIPTEN_BINDINGS(pooling_shapes) {
  RegisterPoolingEnums();
  function(
      "computePoolShape(autoPad, ceilMode, layout, storageOrder)",
      +[](AutoPad auto_pad, bool ceil_mode, Layout layout, int storage_order) {
        Sink output = GetOutput(0);
        Plan plan;
        return FinishCall(InitializePlan(GetIntListOperand(0), GetOptions(auto_pad, ceil_mode, layout, storage_order),
                                         DType::kFloat32, output, plan));
      });
}

}  // namespace tensorlane::pooling
