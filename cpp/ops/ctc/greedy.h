#pragma once

#include <cstdint>
#include <optional>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::ctc {

// Each frame's first best class, with repeats merged and then blanks dropped.
Status GreedyDecode(const Source& logits, const std::optional<Source>& sequence_lengths, int32_t blank_index,
                    bool merge_repeated, Sink classes, Sink lengths);

}  // namespace tensorlane::ctc
