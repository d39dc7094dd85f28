#pragma once

#include "core/sink.h"
#include "core/source.h"
#include "ops/ctc/alphabet.h"

namespace tensorlane::ctc {

// Writes the Transcript of the best path that spells `ids`, which are integers.
Status Align(const Source& x, const Source& ids, const Alphabet& alphabet, Sink result);

}  // namespace tensorlane::ctc
