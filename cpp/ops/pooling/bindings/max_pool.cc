#include "ops/pooling/max_pool.h"

#include "ops/pooling/bindings/options.h"

namespace tensorlane::pooling {

EMSCRIPTEN_BINDINGS(pooling_max) {
  RegisterPoolingEnums();
  function(
      "maxPool(autoPad, ceilMode, layout, storageOrder)",
      +[](AutoPad auto_pad, bool ceil_mode, Layout layout, int storage_order) {
        return FinishCall(MaxPool(GetInput(0), GetOptions(auto_pad, ceil_mode, layout, storage_order), GetOutput(0)));
      });
}

}  // namespace tensorlane::pooling
