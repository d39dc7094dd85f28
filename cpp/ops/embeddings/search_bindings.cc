#include "ops/embeddings/search_vectors.h"
#include "wasm/call.h"

namespace tensorlane::embeddings {

EMSCRIPTEN_BINDINGS(search) {
  enum_<SearchMetric>("SearchMetric")
      .value("cosine", SearchMetric::kCosine)
      .value("dot", SearchMetric::kDot)
      .value("hamming", SearchMetric::kHamming);
  function(
      "searchVectors(k, metric)", +[](int32_t k, SearchMetric metric) {
        return FinishCall(SearchVectors(GetInput(0), GetInput(1), k, metric, GetOutput(0), GetOutput(1)));
      });
}

}  // namespace tensorlane::embeddings
