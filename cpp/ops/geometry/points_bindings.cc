#include "ops/geometry/estimate_similarity.h"
#include "ops/geometry/map_points.h"
#include "wasm/call.h"
#include "wasm/transform_binding.h"

namespace tensorlane::geometry {

EMSCRIPTEN_BINDINGS(points) {
  RegisterTransform();
  function(
      "estimateSimilarity()", +[] { return FinishCall(EstimateSimilarity(GetInput(0), GetInput(1), GetOutput(0))); });
  function(
      "mapPointsByTransform(transform, clip)", +[](const Transform& transform, bool clip) {
        return FinishCall(MapPointsByTransform(GetInput(0), transform, clip, GetOutput(0)));
      });
  function(
      "mapPointsByMatrix()", +[] { return FinishCall(MapPointsByMatrix(GetInput(0), GetInput(1), GetOutput(0))); });
}

}  // namespace tensorlane::geometry
