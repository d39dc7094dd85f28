#include "ops/pooling/average_pool.h"

#include "ops/pooling/bindings/options.h"

namespace tensorlane::pooling {

EMSCRIPTEN_BINDINGS(pooling_average) {
  RegisterPoolingEnums();
  function(
      "averagePool(autoPad, ceilMode, layout, countIncludePad)",
      +[](AutoPad auto_pad, bool ceil_mode, Layout layout, bool count_include_pad) {
        return FinishCall(
            AveragePool(GetInput(0), GetOptions(auto_pad, ceil_mode, layout, 0), count_include_pad, GetOutput(0)));
      });
}

}  // namespace tensorlane::pooling
