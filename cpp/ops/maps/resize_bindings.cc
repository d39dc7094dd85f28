#include "ops/maps/resize.h"
#include "ops/maps/resize_params_binding.h"

namespace tensorlane::maps {

EMSCRIPTEN_BINDINGS(resize) {
  RegisterResizeParams();
  enum_<ResizeMode>("ResizeMode")
      .value("bilinear", ResizeMode::kBilinear)
      .value("bicubic", ResizeMode::kBicubic)
      .value("nearest", ResizeMode::kNearest);
  function(
      "resize(params, mode)", +[](const ResizeParams& params, ResizeMode mode) {
        return FinishCall(Resize(GetInput(0), params, mode, GetOutput(0)));
      });
}

}  // namespace tensorlane::maps
