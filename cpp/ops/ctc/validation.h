// Validation that the CTC ops share.
#pragma once

#include <cstdint>

#include "core/dims.h"
#include "core/status.h"

namespace tensorlane::ctc {

// Fails if `index` is outside [-class_count, class_count), and adds `class_count` to a negative one.
Expected<int32_t> ResolveClassIndex(const char* name, int32_t index, int64_t class_count);

Status RequireBatchShape(const char* name, const Dims& shape);
Status RequireLengthsShape(const Dims& shape, int64_t sequence_count);

}  // namespace tensorlane::ctc
