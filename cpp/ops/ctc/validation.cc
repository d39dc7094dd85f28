#include "ops/ctc/validation.h"

namespace tensorlane::ctc {

Expected<int32_t> ResolveClassIndex(const char* name, int32_t index, int64_t class_count) {
  TL_REQUIRE(index >= -class_count && index < class_count, "{} must be from {} to {} for {} classes, received {}", name,
             -class_count, class_count - 1, class_count, index);
  return static_cast<int32_t>(index < 0 ? index + class_count : index);
}

Status RequireBatchShape(const char* name, const Dims& shape) {
  TL_REQUIRE(shape.size() == 3, "{} must have rank 3, [N, T, C], received shape {}", name, shape);
  return {};
}

Status RequireLengthsShape(const Dims& shape, int64_t sequence_count) {
  TL_REQUIRE(shape.size() == 1 && shape[0] == sequence_count,
             "sequenceLengths must have shape [{}], one length per sequence, received shape {}", sequence_count, shape);
  return {};
}

}  // namespace tensorlane::ctc
