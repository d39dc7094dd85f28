#include "ops/maps/decode_masks.h"
#include "wasm/call.h"
#include "wasm/transform_binding.h"

namespace tensorlane::maps {

EMSCRIPTEN_BINDINGS(masks) {
  RegisterTransform();
  function(
      "decodeMasks(transform)", +[](const Transform& transform) {
        return FinishCall(DecodeMasks(GetInput(0), GetInput(1), GetInput(2), transform, GetOutput(0)));
      });
}

}  // namespace tensorlane::maps
