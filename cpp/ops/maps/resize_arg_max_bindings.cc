#include "ops/maps/resize_arg_max.h"
#include "ops/maps/resize_params_binding.h"

namespace tensorlane::maps {

EMSCRIPTEN_BINDINGS(resize_arg_max) {
  RegisterResizeParams();
  function(
      "resizeArgMax(params)",
      +[](const ResizeParams& params) { return FinishCall(ResizeArgMax(GetInput(0), params, GetOutput(0))); });
}

}  // namespace tensorlane::maps
