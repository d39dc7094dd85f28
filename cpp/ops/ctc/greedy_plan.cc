#include "ops/ctc/greedy_plan.h"

#include "ops/ctc/validation.h"

namespace tensorlane::ctc {

Status OpenGreedyResults(const Dims& logits_shape, const Dims* lengths_shape, Sink& classes, Sink& lengths) {
  TL_TRY(RequireBatchShape("logits", logits_shape));
  TL_REQUIRE(logits_shape[2] > 0, "logits must have at least one class, the blank, received shape {}", logits_shape);
  if (lengths_shape) TL_TRY(RequireLengthsShape(*lengths_shape, logits_shape[0]));
  TL_TRY(classes.Open(DType::kInt32, {logits_shape[0], logits_shape[1]}));
  return lengths.Open(DType::kInt32, {logits_shape[0]});
}

}  // namespace tensorlane::ctc
