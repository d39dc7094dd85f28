// Parses an ARPA file, a uint8 tensor, into the tensor that language_model.h describes. It takes two calls, so that the
// second can run in a memory of the model's exact size, and leave almost no scratch there.
#pragma once

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::ctc {

// Reads the header and the 1-grams. Writes their trie, and as int32 the model's length and the n-gram count per order.
Status PlanArpa(const Source& text, Sink trie, Sink sizes);

// `trie` is what PlanArpa wrote for the same text.
Status ParseArpa(const Source& text, const Source& trie, Sink model);

}  // namespace tensorlane::ctc
