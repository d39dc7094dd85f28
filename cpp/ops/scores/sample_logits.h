#pragma once

#include <cstdint>
#include <optional>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::scores {

// The defaults leave the distribution unchanged.
struct SamplingOptions {
  double temperature = 1;
  int32_t top_k = INT32_MAX;
  double top_p = 1;
  double min_p = 0;
  double repetition_penalty = 1;
  double random = 0;  // in [0, 1)
};

// Draws a token from the last step of float logits [V], [1, V] or [1, T, V]. `history` and `suppress` hold integers.
// `result` is float64 [2]: the token and its probability.
Status SampleLogits(const Source& logits, const std::optional<Source>& history, const std::optional<Source>& suppress,
                    const SamplingOptions& options, Sink result);

}  // namespace tensorlane::scores
