#include "ops/ctc/shallow_fusion.h"

#include <algorithm>

namespace tensorlane::ctc {

ShallowFusion::ShallowFusion(const Source& model, double alpha, double beta, double unknown_word_penalty)
    : model_(model),
      alpha_(alpha),
      beta_(beta),
      unknown_word_penalty_(unknown_word_penalty),
      max_word_score_(alpha < 0 ? kInfinity
                                : std::max(0.0, WeightWord(model_.GetMaxLogProb(), unknown_word_penalty < 0))),
      root_mask_(model_.GetChildMask(0) | LanguageModel::GetByteBit(' ')),
      context_index_(std::max(model_.order(), 2U) - 2) {}

FusionState ShallowFusion::Start() const {
  const NgramContext context = model_.GetStartContext();
  return {0, WeightWord(model_.ScoreUnknownWord(context), true), root_mask_, 0, {}, context};
}

void ShallowFusion::ComputeEdge(int32_t node, uint8_t byte, TrieEdge& edge) const {
  edge.child = node == kNone ? kNone : model_.FindChild(node, byte);
  edge.unknown_factor = edge.child == kNone ? 1 : 0;
  edge.continuation_mask = edge.child == kNone ? 0 : model_.GetChildMask(edge.child);
}

void ShallowFusion::ComputeWordEnd(const FusionState& state, WordEnd& word_end) const {
  const bool is_known = state.node != kNone && model_.FindChild(state.node, ' ') != kNone;
  const uint64_t word = is_known ? state.word.GetHash() : model_.unknown_word();
  word_end.next_context = state.context;
  const double log_prob = model_.AppendWord(word_end.next_context, word);
  word_end.score = state.node == kNone ? 0 : WeightWord(log_prob, word == model_.unknown_word());
  word_end.next_unknown_word_score = WeightWord(model_.ScoreUnknownWord(word_end.next_context), true);
}

void ShallowFusion::EndWord(FusionState& state) const {
  const WordEnd& word_end = FindWordEnd(state);
  state.score += word_end.score;
  state.unknown_word_score = word_end.next_unknown_word_score;
  state.continuation_mask = root_mask_;
  state.node = 0;
  state.word = {};
  state.context = word_end.next_context;
}

double ShallowFusion::ScoreAppendedPiece(const FusionState& state, Bytes text) const {
  double score = state.score;
  double unknown_word_score = state.unknown_word_score;
  int32_t node = state.node;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != ' ') {
      if (node != kNone) node = FindEdge(node, text[i]).child;
    } else if (i > 0) {
      FusionState appended = state;
      Append(appended, text);
      return appended.score;
    } else if (node != 0) {
      const WordEnd& word_end = FindWordEnd(state);
      score += word_end.score;
      unknown_word_score = word_end.next_unknown_word_score;
      node = 0;
    }
  }
  return node == kNone ? score + unknown_word_score : score;
}

double ShallowFusion::ScoreFinal(FusionState state) const {
  if (state.node != 0) EndWord(state);
  return state.score + alpha_ * model_.AppendWord(state.context, model_.ResolveWord(kSentenceEnd));
}

}  // namespace tensorlane::ctc
