#include "ops/embeddings/mean_pool.h"
#include "ops/embeddings/normalize.h"
#include "ops/embeddings/pack_bits.h"
#include "wasm/call.h"

namespace tensorlane::embeddings {

EMSCRIPTEN_BINDINGS(embeddings) {
  function("meanPool()", +[] { return FinishCall(MeanPool(GetInput(0), GetOptionalInput(1), GetOutput(0))); });
  function("normalize(axis)", +[](int32_t axis) { return FinishCall(Normalize(GetInput(0), axis, GetOutput(0))); });
  function("packBits()", +[] { return FinishCall(PackBits(GetInput(0), GetOutput(0))); });
}

}  // namespace tensorlane::embeddings
