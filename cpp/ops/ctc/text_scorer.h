#pragma once

#include <cstdint>

#include "ops/ctc/hotwords.h"
#include "ops/ctc/shallow_fusion.h"
#include "ops/ctc/string_table.h"
#include "ops/ctc/text_hasher.h"

namespace tensorlane::ctc {

// What a hypothesis tracks of its text. Only the members that the search's options need are valid.
struct TextState {
  FusionState fusion;
  // By the ending of the alignment, since each may have overridden other confident frames.
  HotwordMatch matches[2];
  TextHasher hasher;
};

// The parts of a search that depend on the classes' texts.
struct TextScorer {
  // Valid if `uses_text()`.
  StringTable vocabulary;
  const ShallowFusion* fusion = nullptr;
  const HotwordMatcher* hotwords = nullptr;
  double hotword_weight = 0;
  // A frame is confident if its best class has at least this log-probability.
  double confident_log_prob = kInfinity;
  bool hashes_text = false;

  bool uses_text() const { return fusion || hotwords || hashes_text; }
  // A partial match gets a provisional bonus, but no provisional penalty.
  double GetHotwordBonus(const HotwordMatch& match) const {
    return hotword_weight * (hotword_weight > 0 ? match.provisional_count : match.complete_count);
  }
};

}  // namespace tensorlane::ctc
