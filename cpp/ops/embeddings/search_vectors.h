#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::embeddings {

enum class SearchMetric : int32_t { kCosine, kDot, kHamming };

// The min(k, N) best of `vectors` [N, D] for each of `queries`, [D] or [Q, D]. The lowest index wins a tie, and NaN
// ranks last. Both have one dtype: uint8 for kHamming, else float32, float16 or int8.
Status SearchVectors(const Source& queries, const Source& vectors, int32_t k, SearchMetric metric, Sink scores,
                     Sink indices);

}  // namespace tensorlane::embeddings
