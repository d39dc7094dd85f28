// The language model's share of a hypothesis's score, updated as the text grows.
#pragma once

#include <cstdint>

#include "ops/ctc/constants.h"
#include "ops/ctc/language_model.h"
#include "ops/ctc/memo_table.h"
#include "ops/ctc/string_table.h"

namespace tensorlane::ctc {

struct alignas(16) FusionState {
  // Of the complete words, and of the current one if it is a prefix of no known word.
  double score;
  // What `score` gains if the current word turns out to be unknown; 0 once that is included.
  double unknown_word_score;
  // If a byte's GetByteBit is clear, appending that byte adds `unknown_word_score`.
  uint64_t continuation_mask;
  // The current word in the model's trie, or kNone if it is a prefix of no known word.
  int32_t node;
  WordHasher word;
  NgramContext context;
};

class ShallowFusion {
 public:
  ShallowFusion(const Source& model, double alpha, double beta, double unknown_word_penalty);

  // An upper bound, at least 0, on what one word adds to the score.
  double max_word_score() const { return max_word_score_; }

  FusionState Start() const;

  [[gnu::always_inline]] void Append(FusionState& state, Bytes text) const {
    for (const uint8_t byte : text) {
      if (byte == ' ') {
        if (state.node != 0) EndWord(state);
      } else {
        state.word.AppendByte(byte);
        const TrieEdge& edge = FindEdge(state.node, byte);
        const double charge = state.unknown_word_score * edge.unknown_factor;
        state.score += charge;
        state.unknown_word_score -= charge;
        state.continuation_mask = edge.continuation_mask;
        state.node = edge.child;
      }
    }
  }

  // The score that Append would give.
  [[gnu::always_inline]] double ScoreAppended(const FusionState& state, Bytes text) const {
    if (text.size() != 1) return ScoreAppendedPiece(state, text);
    if (text[0] == ' ') return state.node > 0 ? state.score + FindWordEnd(state).score : state.score;
    return state.score + state.unknown_word_score * FindEdge(state.node, text[0]).unknown_factor;
  }

  // The score if the sentence ends here.
  double ScoreFinal(FusionState state) const;

 private:
  struct TrieEdge {
    int32_t child;
    // 1 if `child` is kNone, else 0. A branch on that would be unpredictable.
    float unknown_factor;
    uint64_t continuation_mask;
  };

  // A word in a context, and the state after it.
  struct WordEnd {
    double score;
    double next_unknown_word_score;
    NgramContext next_context;
  };

  double WeightWord(double log_prob, bool is_unknown) const {
    return alpha_ * (is_unknown ? log_prob - unknown_word_penalty_ : log_prob) + beta_;
  }

  [[gnu::always_inline]] const TrieEdge& FindEdge(int32_t node, uint8_t byte) const {
    return edges_.GetOrCompute(static_cast<uint64_t>(node - kNone + 1) << 8 | byte,
                               [&](TrieEdge& edge) { ComputeEdge(node, byte, edge); });
  }
  void ComputeEdge(int32_t node, uint8_t byte, TrieEdge& edge) const;

  // The current word is not empty.
  [[gnu::always_inline]] const WordEnd& FindWordEnd(const FusionState& state) const {
    const uint64_t key = (state.context.hashes[context_index_] | 1) ^ uint64_t { static_cast<uint32_t>(state.node) }
                                                                          << 1;
    return word_ends_.GetOrCompute(key, [&](WordEnd& word_end) { ComputeWordEnd(state, word_end); });
  }
  void ComputeWordEnd(const FusionState& state, WordEnd& word_end) const;

  void EndWord(FusionState& state) const;
  double ScoreAppendedPiece(const FusionState& state, Bytes text) const;

  LanguageModel model_;
  double alpha_;
  double beta_;
  double unknown_word_penalty_;
  double max_word_score_;
  uint64_t root_mask_;
  // The entry of NgramContext that covers all of the context.
  uint32_t context_index_;
  MemoTable<TrieEdge, 9> edges_;
  MemoTable<WordEnd, 8> word_ends_;
};

}  // namespace tensorlane::ctc
