#include "ops/pooling/find_peaks.h"

#include "wasm/call.h"

namespace tensorlane::pooling {

EMSCRIPTEN_BINDINGS(pooling_peaks) {
  function(
      "findPeaks(kernelSize, threshold, maxPeaks)", +[](int kernel_size, double threshold, int max_peaks) {
        return FinishCall(FindPeaks(GetInput(0), {kernel_size, threshold, max_peaks}, GetOutput(0), GetOutput(1)));
      });
}

}  // namespace tensorlane::pooling
