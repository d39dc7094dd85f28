#include "ops/pooling/max_pool_indices.h"

#include "ops/pooling/bindings/options.h"

namespace tensorlane::pooling {

EMSCRIPTEN_BINDINGS(pooling_indices) {
  RegisterPoolingEnums();
  function(
      "maxPoolWithIndices(autoPad, ceilMode, layout, storageOrder)",
      +[](AutoPad auto_pad, bool ceil_mode, Layout layout, int storage_order) {
        return FinishCall(MaxPoolWithIndices(GetInput(0), GetOptions(auto_pad, ceil_mode, layout, storage_order),
                                             GetOutput(0), GetOutput(1)));
      });
}

}  // namespace tensorlane::pooling
