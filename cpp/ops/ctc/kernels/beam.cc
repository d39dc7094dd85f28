#include "ops/ctc/beam.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "ops/ctc/hash.h"
#include "ops/ctc/kernels/log_probs.h"
#include "simd/constants.h"

namespace tensorlane::ctc {
namespace {

// Compilers use branches for std::max and std::min on doubles.
HWY_INLINE double Max(double a, double b) { return hn::GetLane(hn::Max(hn::Set(kF64, a), hn::Set(kF64, b))); }
HWY_INLINE double Min(double a, double b) { return hn::GetLane(hn::Min(hn::Set(kF64, a), hn::Set(kF64, b))); }

// An assignment of this size would call out of WebAssembly.
HWY_INLINE void CopyFusionState(const FusionState& source, FusionState& destination) {
  static_assert(sizeof(FusionState) % kVectorBytes == 0);
  const Tag<uint8_t> d;
  Unroll<sizeof(FusionState) / kVectorBytes>([&](size_t i) {
    const auto bytes = hn::LoadU(d, reinterpret_cast<const uint8_t*>(&source) + i * kVectorBytes);
    hn::StoreU(bytes, d, reinterpret_cast<uint8_t*>(&destination) + i * kVectorBytes);
  });
}

HWY_INLINE Vec<double> LoadScores(const AlignmentScores& scores) {
  return hn::LoadU(kF64, reinterpret_cast<const double*>(&scores));
}

HWY_INLINE void StoreScores(Vec<double> values, AlignmentScores& scores) {
  hn::StoreU(values, kF64, reinterpret_cast<double*>(&scores));
}

// Sets the scores and links of a hypothesis whose alignments all end in the current frame's blank. May work in place.
HWY_INLINE void ContinueByBlank(const Hypothesis& hypothesis, Vec<double> blank_log_prob, Vec<double> log_zero,
                                Hypothesis& next) {
  const auto scores = hn::Add(LoadScores(hypothesis.scores[kAnyEnding]), blank_log_prob);
  StoreScores(scores, next.scores[kBlankEnding]);
  StoreScores(log_zero, next.scores[kTokenEnding]);
  StoreScores(scores, next.scores[kAnyEnding]);
  const int32_t link = hypothesis.links[kAnyEnding];
  next.links[kBlankEnding] = next.links[kTokenEnding] = next.links[kAnyEnding] = link;
}

}  // namespace

// Most frames of a trained model have no likely class but the blank, and leave the prefixes unchanged.
inline void Beam::AdvanceByBlank(double log_prob) {
  for (size_t i = 0; scorer_.hotwords && i < hypotheses_.size(); ++i) {
    HotwordMatch* matches = texts_[i].matches;
    matches[kBlankEnding] = matches[hypotheses_[i].GetBestEnding()];
    matches[kBlankEnding].overridden_id = kNone;
  }
  const auto log_probs = hn::Set(kF64, log_prob);
  const auto log_zero = SplatConstant<kLogZero>();
  for (Hypothesis& hypothesis : hypotheses_) ContinueByBlank(hypothesis, log_probs, log_zero, hypothesis);
}

// Lists in `indices_` the hypotheses whose last class is in the frame, and returns their count.
HWY_INLINE size_t Beam::ScoreBlankEndings() {
  const size_t count = hypotheses_.size();
  const Hypothesis* hypothesis = hypotheses_.begin();
  const int32_t* class_indices = classes_.indices;
  const double blank_log_prob = blank_log_prob_;
  auto max_log_probs = SplatConstant<kLogZero>();
  FrameLinks* links = links_;
  double* scores = unchanged_scores_;
  double* sources = source_log_probs_;
  int32_t* indices_end = indices_;
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; ++i, ++hypothesis, ++links) {
    const int32_t class_index = class_indices[hypothesis->last_id];
    const double log_prob = hypothesis->log_prob();
    max_log_probs = hn::Max(max_log_probs, LoadScores(hypothesis->scores[kAnyEnding]));
    links->class_index = class_index;
    links->parent_index = kNone;
    sources[i] = log_prob;
    scores[i] = log_prob + blank_log_prob;
    *indices_end = static_cast<int32_t>(i);
    indices_end += class_index != kNone;
  }
  // Neutral padding for the vector loops.
  scores[count] = kInfinity;
  sources[count] = kLogZero;
  max_source_score_ = hn::GetLane(max_log_probs);
  return indices_end - indices_;
}

HWY_INLINE void Beam::LinkHypotheses(size_t repeating_count) {
  const auto count = static_cast<int32_t>(hypotheses_.size());
  const Hypothesis* hypotheses = hypotheses_.begin();
  const uint32_t bucket_count = std::bit_ceil(4U * count);
  list_heads_.resize(RoundUp<size_t>(bucket_count + classes_.count, 8 * kLanes<int32_t>));
  int32_t* buckets = list_heads_.begin();
  const auto none = SplatConstant<kNone>();
  HWY_UNROLL(1)
  for (int32_t *heads = buckets, *end = list_heads_.end(); heads != end; heads += 8 * kLanes<int32_t>) {
    Unroll<8>([&](size_t j) { hn::StoreU(none, kI32, heads + j * kLanes<int32_t>); });
  }
  int32_t* first_with_class = first_with_class_ = buckets + bucket_count;
  const auto get_bucket = [&](uint64_t hash) -> int32_t& { return buckets[hash >> 32 & (bucket_count - 1)]; };

  FrameLinks* links = links_;
  HWY_UNROLL(1)
  for (int32_t i = 0; i < count; ++i) links[i].next_in_bucket = std::exchange(get_bucket(hypotheses[i].hash), i);
  for (const int32_t i : std::span(indices_, repeating_count)) {
    links[i].next_with_class = std::exchange(first_with_class[links[i].class_index], i);
    const uint64_t parent_hash = hypotheses[i].parent_hash;
    int32_t parent = get_bucket(parent_hash);
    while (parent != kNone && hypotheses[parent].hash != parent_hash) parent = links[parent].next_in_bucket;
    links[i].parent_index = parent;
  }
}

// A prefix also stays unchanged through a repeat, and absorbs the alignments that reach it from its parent.
[[gnu::noinline]] void Beam::ScoreTokenEndings(size_t repeating_count) {
  LinkHypotheses(repeating_count);
  const Hypothesis* hypotheses = hypotheses_.begin();
  const double* class_log_probs = classes_.log_probs;
  FrameLinks* links = links_;
  double* scores = unchanged_scores_;
  int32_t* indices = indices_;
  double* sums = terms_[0];
  double* terms = terms_[1];
  // Only a sum of two finite terms needs an exponential. Each pass compacts those, and the second has more.
  int32_t* merged_indices = merged_indices_;
  size_t merged_count = 0;
  for (const int32_t i : std::span(indices, repeating_count)) {
    const double log_prob = class_log_probs[links[i].class_index];
    double sum = hypotheses[i].scores[kTokenEnding].sum + log_prob;
    if (links[i].parent_index != kNone) {
      const Hypothesis& parent = hypotheses[links[i].parent_index];
      const double term = parent.scores[parent.GetEndingsBefore(hypotheses[i].last_id)].sum + log_prob;
      sums[merged_count] = sum;
      terms[merged_count] = term;
      merged_indices[merged_count] = i;
      merged_count += Min(sum, term) > kLogZero;
      sum = Max(sum, term);
    }
    links[i].token_sum = sum;
  }
  if (merged_count > 0) {
    LogAddExp(sums, terms, merged_count);
    HWY_UNROLL(1)
    for (size_t k = 0; k < merged_count; ++k) links[merged_indices[k]].token_sum = sums[k];
  }
  merged_count = 0;
  for (const int32_t i : std::span(indices, repeating_count)) {
    const double sum = sums[merged_count] = scores[i];
    const double term = terms[merged_count] = links[i].token_sum;
    merged_indices[merged_count] = i;
    merged_count += Min(sum, term) > kLogZero;
    scores[i] = links[i].sum = Max(sum, term);
  }
  if (merged_count == 0) return;
  LogAddExp(sums, terms, merged_count);
  HWY_UNROLL(1)
  for (size_t k = 0; k < merged_count; ++k) scores[merged_indices[k]] = links[merged_indices[k]].sum = sums[k];
}

inline bool Beam::PrefersParentPath(size_t index) const {
  const int32_t parent_index = links_[index].parent_index;
  if (parent_index == kNone) return false;
  const Hypothesis& hypothesis = hypotheses_[index];
  const Hypothesis& parent = hypotheses_[parent_index];
  return parent.scores[parent.GetEndingsBefore(hypothesis.last_id)].best > hypothesis.scores[kTokenEnding].best;
}

inline Ending Beam::GetUnchangedBestEnding(size_t index) const {
  const Hypothesis& hypothesis = hypotheses_[index];
  const FrameLinks& links = links_[index];
  if (links.class_index == kNone) return kBlankEnding;
  double token_log_prob = hypothesis.scores[kTokenEnding].best;
  if (links.parent_index != kNone) {
    const Hypothesis& parent = hypotheses_[links.parent_index];
    token_log_prob = Max(token_log_prob, parent.scores[parent.GetEndingsBefore(hypothesis.last_id)].best);
  }
  return static_cast<Ending>(token_log_prob + classes_.log_probs[links.class_index] >
                             hypothesis.scores[kAnyEnding].best + blank_log_prob_);
}

HWY_INLINE HotwordMatch Beam::GetExtendedMatch(size_t index, int32_t id) const {
  const HotwordMatch& match = texts_[index].matches[hypotheses_[index].GetBestEndingBefore(id)];
  return scorer_.hotwords->Extend(match, id, confident_id_);
}

HWY_INLINE HotwordMatch Beam::GetUnchangedMatch(size_t index, Ending ending) const {
  const Hypothesis& hypothesis = hypotheses_[index];
  const HotwordMatch* matches = texts_[index].matches;
  if (ending == kBlankEnding) {
    return HotwordMatcher::Continue(matches[hypothesis.GetBestEnding()], blank_, confident_id_);
  }
  if (PrefersParentPath(index)) return GetExtendedMatch(links_[index].parent_index, hypothesis.last_id);
  return HotwordMatcher::Continue(matches[kTokenEnding], hypothesis.last_id, confident_id_);
}

// Returns the candidate's score with its bonus.
HWY_INLINE double Beam::AddHotwordBonus(const BeamCandidate& candidate, const HotwordMatch& match) {
  const double committed_score = candidate.score + scorer_.hotword_weight * match.complete_count;
  if (committed_score > committed_candidate_.score) {
    committed_candidate_ = {committed_score, candidate.source_index, candidate.class_index};
  }
  return candidate.score + scorer_.GetHotwordBonus(match);
}

// Adds text scores to the unchanged hypotheses, and computes their bounds for the extensions.
HWY_INLINE void Beam::RescoreUnchangedHypotheses() {
  const size_t count = hypotheses_.size();
  TextScoreBounds* bounds = text_bounds_;
  double* scores = unchanged_scores_;
  const TextState* texts = texts_.begin();
  if (scorer_.fusion) {
    for (size_t i = 0; i < count; ++i) {
      const FusionState& state = texts[i].fusion;
      const double unknown_score = state.score + state.unknown_word_score;
      scores[i] += state.score;
      bounds[i] = {{unknown_score, Max(state.score, unknown_score)}, state.continuation_mask};
    }
  } else {
    for (size_t i = 0; i < count; ++i) bounds[i] = {};
  }
  for (size_t i = 0; is_biased_ && i < count; ++i) {
    const BeamCandidate candidate{scores[i], static_cast<int32_t>(i), kNone};
    scores[i] = AddHotwordBonus(candidate, GetUnchangedMatch(i, GetUnchangedBestEnding(i)));
    const double bonus =
        Max(scorer_.GetHotwordBonus(texts[i].matches[0]), scorer_.GetHotwordBonus(texts[i].matches[1]));
    for (double& bound : bounds[i].bounds) bound += bonus;
  }
  double max_score = kLogZero;
  const double* sources = source_log_probs_;
  for (size_t i = 0; i < count; ++i) max_score = Max(max_score, sources[i] + bounds[i].bounds[1]);
  max_source_score_ = max_score;
}

// Calls add_candidates() while `source_log_probs_` accounts for the hypotheses that end in the class.
template <class Function>
HWY_INLINE void Beam::WithSourcesForClass(uint32_t class_index, Function add_candidates) {
  const Hypothesis* hypotheses = hypotheses_.begin();
  const FrameLinks* links = links_;
  double* sources = source_log_probs_;
  const int32_t first = first_with_class_ ? first_with_class_[class_index] : kNone;
  for (int32_t i = first; i != kNone; i = links[i].next_with_class) {
    sources[i] = Min(sources[i], hypotheses[i].scores[kBlankEnding].sum);
    // This extension of the parent is in the beam already, and ScoreTokenEndings has merged it.
    if (links[i].parent_index != kNone) sources[links[i].parent_index] = kLogZero;
  }
  add_candidates();
  for (int32_t i = first; i != kNone; i = links[i].next_with_class) {
    sources[i] = hypotheses[i].log_prob();
    if (links[i].parent_index != kNone) sources[links[i].parent_index] = hypotheses[links[i].parent_index].log_prob();
  }
}

// Each hypothesis i has two candidates: itself, and one that scores alternatives[i] + log_prob. In a full beam, the
// better ones are enough to fill the next.
HWY_INLINE void Beam::RaiseThreshold(const double* alternatives, double log_prob) {
  const size_t count = hypotheses_.size();
  if (count < selector_.max_count()) return;
  const double* scores = unchanged_scores_;
  const auto log_probs = hn::Set(kF64, log_prob);
  auto min_scores = SplatConstant<kInfinity>();
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += 2) {
    const auto alternative = hn::Add(hn::LoadU(kF64, alternatives + i), log_probs);
    min_scores = hn::Min(min_scores, hn::Max(hn::LoadU(kF64, scores + i), alternative));
  }
  selector_.RaiseThreshold(hn::ReduceMin(kF64, min_scores));
}

// Appends each hypothesis i whose score, sources[i] + log_prob, reaches the threshold.
HWY_INLINE void Beam::AppendCandidates(const double* sources, double log_prob, int32_t class_index) {
  const auto count = static_cast<int32_t>(hypotheses_.size());
  const double threshold = selector_.threshold();
  BeamCandidate* output = selector_.BeginAppend(count);
  HWY_UNROLL(1)
  for (int32_t i = 0; i < count; ++i) {
    const double score = sources[i] + log_prob;
    *output = {score, i, class_index};
    output += score >= threshold;
  }
  selector_.EndAppend(output);
}

[[gnu::noinline]] void Beam::AddCandidates() {
  if (classes_.ids[0] == blank_) {
    RaiseThreshold(source_log_probs_, kLogZero);
    AppendCandidates(unchanged_scores_, 0, kNone);
  }
  for (uint32_t class_index = 0; class_index < classes_.count; ++class_index) {
    const double log_prob = classes_.log_probs[class_index];
    if (classes_.ids[class_index] == blank_) continue;
    if (class_index > 0 && max_source_score_ + log_prob < selector_.threshold()) continue;
    WithSourcesForClass(class_index, [&] {
      if (class_index == 0) {
        RaiseThreshold(source_log_probs_, log_prob);
        AppendCandidates(unchanged_scores_, 0, kNone);
      }
      AppendCandidates(source_log_probs_, log_prob, static_cast<int32_t>(class_index));
    });
    if (selector_.candidates().size() > 3 * selector_.max_count()) selector_.Select();
  }
}

// A branchless pass over upper bounds rejects most extensions, and only the others are scored exactly.
[[gnu::noinline]] void Beam::AddRescoredExtensions(uint32_t class_index) {
  const int32_t id = classes_.ids[class_index];
  const Bytes text = scorer_.vocabulary[id];
  int32_t space_count = 0;
  int32_t character_count = 0;
  for (const uint8_t byte : text) {
    space_count += byte == ' ';
    character_count += !IsContinuationByte(byte);
  }
  const bool can_match = is_biased_ && (confident_id_ == kNone || id == confident_id_);
  double max_gain = can_match ? Max(scorer_.hotword_weight, 0) * character_count : 0;
  if (scorer_.fusion && space_count > 0)
    max_gain += scorer_.fusion->max_word_score() * (space_count + (text.back() != ' '));
  const double log_prob = classes_.log_probs[class_index];
  const double threshold = selector_.threshold();
  const double min_source_score =
      (is_biased_ ? Min(threshold, committed_candidate_.score) : threshold) - log_prob - max_gain;
  if (!(max_source_score_ >= min_source_score)) return;

  const auto count = static_cast<int32_t>(hypotheses_.size());
  int32_t* const indices = indices_;
  WithSourcesForClass(class_index, [&] {
    const uint64_t byte_bit = text.empty() ? ~uint64_t{0} : LanguageModel::GetByteBit(text[0]);
    const TextScoreBounds* bounds = text_bounds_;
    const double* sources = source_log_probs_;
    int32_t* end = indices;
    for (int32_t i = 0; i < count; ++i) {
      *end = i;
      end += sources[i] + bounds[i].bounds[(bounds[i].continuation_mask & byte_bit) != 0] >= min_source_score;
    }
    const ShallowFusion* fusion = scorer_.fusion;
    const TextState* texts = texts_.begin();
    const bool is_biased = is_biased_;
    BeamCandidate* output = selector_.BeginAppend(count);
    for (const int32_t i : std::span(indices, end)) {
      BeamCandidate candidate{sources[i] + log_prob, i, static_cast<int32_t>(class_index)};
      if (fusion) candidate.score += fusion->ScoreAppended(texts[i].fusion, text);
      if (is_biased) candidate.score = AddHotwordBonus(candidate, GetExtendedMatch(i, id));
      *output = candidate;
      output += candidate.score >= threshold;
    }
    selector_.EndAppend(output);
  });
}

[[gnu::noinline]] void Beam::AddRescoredCandidates() {
  RescoreUnchangedHypotheses();
  RaiseThreshold(source_log_probs_, kLogZero);
  AppendCandidates(unchanged_scores_, 0, kNone);
  const size_t unchanged_count = selector_.candidates().size();
  for (uint32_t class_index = 0; class_index < classes_.count; ++class_index) {
    if (classes_.ids[class_index] == blank_) continue;
    AddRescoredExtensions(class_index);
    if (class_index == 0) {
      double* scores = unchanged_scores_;
      for (const BeamCandidate& candidate : selector_.candidates().subspan(unchanged_count)) {
        scores[candidate.source_index] = Max(scores[candidate.source_index], candidate.score);
      }
      RaiseThreshold(source_log_probs_, kLogZero);
    }
    if (selector_.candidates().size() > 3 * selector_.max_count()) selector_.Select();
  }
}

inline void Beam::RetainCommittedCandidate() {
  if (committed_candidate_.score == kLogZero) return;
  for (const BeamCandidate& candidate : selector_.candidates()) {
    if (candidate.source_index == committed_candidate_.source_index &&
        candidate.class_index == committed_candidate_.class_index) {
      return;
    }
  }
  BeamCandidate* output = selector_.BeginAppend(1);
  *output = committed_candidate_;
  selector_.EndAppend(output + 1);
}

[[gnu::noinline]] void Beam::SelectCandidates() {
  if (hypotheses_.size() > frame_array_capacity_) ReserveFrameArrays(hypotheses_.size());
  blank_log_prob_ = classes_.log_probs[classes_.indices[blank_]];
  committed_candidate_.score = kLogZero;
  selector_.Reset(std::min(width_, kMaxHypothesisCount + 1));
  first_with_class_ = nullptr;
  if (const size_t repeating_count = ScoreBlankEndings()) ScoreTokenEndings(repeating_count);
  if (is_rescored()) {
    AddRescoredCandidates();
  } else {
    AddCandidates();
  }
  selector_.Select();
  if (is_biased_) RetainCommittedCandidate();
}

[[gnu::noinline]] void Beam::BuildTextStates() {
  const std::span candidates = selector_.candidates();
  next_texts_.resize(candidates.size());
  const TextState* texts = texts_.begin();
  const StringTable vocabulary = scorer_.vocabulary;
  const int32_t* ids = classes_.ids;
  // Calls update(next_text, source_index, class_index) for each candidate.
  const auto update_texts = [&](auto update) {
    TextState* next = next_texts_.begin();
    for (const BeamCandidate& candidate : candidates) update(*next++, candidate.source_index, candidate.class_index);
  };
  if (const ShallowFusion* fusion = scorer_.fusion) {
    update_texts([&](TextState& next, int32_t index, int32_t class_index) {
      CopyFusionState(texts[index].fusion, next.fusion);
      if (class_index != kNone) fusion->Append(next.fusion, vocabulary[ids[class_index]]);
    });
  }
  if (scorer_.hashes_text) {
    update_texts([&](TextState& next, int32_t index, int32_t class_index) {
      next.hasher = texts[index].hasher;
      if (class_index != kNone) next.hasher.Append(vocabulary[ids[class_index]]);
    });
  }
  if (scorer_.hotwords) {
    // A chained assignment would reload the fields that it has just stored, which stalls store forwarding.
    const auto set_matches = [](TextState& text, HotwordMatch match) {
      text.matches[kBlankEnding] = match;
      text.matches[kTokenEnding] = match;
    };
    update_texts([&](TextState& next, int32_t index, int32_t class_index) {
      if (class_index != kNone) {
        set_matches(next, GetExtendedMatch(index, ids[class_index]));
      } else if (links_[index].class_index == kNone) {
        set_matches(next, GetUnchangedMatch(index, kBlankEnding));
      } else {
        next.matches[kBlankEnding] = GetUnchangedMatch(index, kBlankEnding);
        next.matches[kTokenEnding] = GetUnchangedMatch(index, kTokenEnding);
      }
    });
  }
  std::swap(texts_, next_texts_);
}

[[gnu::noinline]] void Beam::ReplaceHypotheses() {
  if (scorer_.uses_text()) BuildTextStates();
  const std::span candidates = selector_.candidates();
  next_hypotheses_.resize(candidates.size());
  Hypothesis* next = next_hypotheses_.begin();
  const Hypothesis* hypotheses = hypotheses_.begin();
  const FrameLinks* links = links_;
  const FrameClasses& classes = classes_;
  const int32_t frame = frame_;
  const auto blank_log_prob = hn::Set(kF64, blank_log_prob_);
  const auto log_zero = SplatConstant<kLogZero>();
  auto next_link = static_cast<int32_t>(transcript_.size());
  Token* tokens = transcript_.BeginAppend(candidates.size());

  for (const BeamCandidate& candidate : candidates) {
    const Hypothesis& source = hypotheses[candidate.source_index];
    Hypothesis& hypothesis = *next++;
    if (candidate.class_index != kNone) {
      const int32_t id = classes.ids[candidate.class_index];
      const Ending endings = source.GetEndingsBefore(id);
      const auto scores =
          hn::Add(LoadScores(source.scores[endings]), hn::Set(kF64, classes.log_probs[candidate.class_index]));
      StoreScores(log_zero, hypothesis.scores[kBlankEnding]);
      StoreScores(scores, hypothesis.scores[kTokenEnding]);
      StoreScores(scores, hypothesis.scores[kAnyEnding]);
      hypothesis.hash = CombineHash(source.hash, id);
      hypothesis.parent_hash = source.hash;
      hypothesis.links[kBlankEnding] = hypothesis.links[kTokenEnding] = hypothesis.links[kAnyEnding] = next_link;
      hypothesis.last_id = id;
      tokens[next_link++] = {source.links[endings], id, frame, frame + 1, classes.scores[candidate.class_index]};
      continue;
    }
    ContinueByBlank(source, blank_log_prob, log_zero, hypothesis);
    hypothesis.hash = source.hash;
    hypothesis.parent_hash = source.parent_hash;
    const int32_t id = hypothesis.last_id = source.last_id;
    const FrameLinks& source_links = links[candidate.source_index];
    if (source_links.class_index == kNone) continue;

    hypothesis.scores[kTokenEnding].sum = source_links.token_sum;
    hypothesis.scores[kAnyEnding].sum = source_links.sum;
    const double score = classes.scores[source_links.class_index];
    double best = source.scores[kTokenEnding].best;
    if (PrefersParentPath(candidate.source_index)) {
      const Hypothesis& parent = hypotheses[source_links.parent_index];
      const Ending endings = parent.GetEndingsBefore(id);
      best = parent.scores[endings].best;
      tokens[next_link] = {parent.links[endings], id, frame, frame + 1, score};
    } else if (source.has_open_token()) {
      // Other alignments may share the token, so this one continues a copy.
      const Token& token = tokens[source.links[kTokenEnding]];
      tokens[next_link] = {token.previous_link, id, token.start, frame + 1, Max(token.max_score, score)};
    } else {
      continue;
    }
    hypothesis.scores[kTokenEnding].best = best += classes.log_probs[source_links.class_index];
    hypothesis.scores[kAnyEnding].best = Max(best, hypothesis.scores[kBlankEnding].best);
    hypothesis.links[kTokenEnding] = next_link++;
    hypothesis.links[kAnyEnding] = hypothesis.links[hypothesis.GetBestEnding()];
  }
  transcript_.EndAppend(next_link);
  std::swap(hypotheses_, next_hypotheses_);
}

Status Beam::Advance(const FrameClasses& classes, int32_t frame) {
  assert(classes.count > 0 && hypotheses_.size() > 0);
  // Adding no less than this cannot overflow, so every hypothesis survives.
  constexpr double kMinSafeLogProb = -1e200;
  if (classes.count == 1 && classes.ids[0] == blank_ && classes.log_probs[0] > kMinSafeLogProb) {
    AdvanceByBlank(classes.log_probs[0]);
    return {};
  }
  frame_ = frame;
  classes_ = classes;
  confident_id_ = classes.best_log_prob >= scorer_.confident_log_prob ? classes.ids[0] : kNone;
  SelectCandidates();
  if (selector_.candidates().empty()) {
    certain_log_probs_.resize(classes.count + 1);
    FillElements(certain_log_probs_.begin(), certain_log_probs_.size(), &kLogZero, sizeof(kLogZero));
    certain_log_probs_[1] = 0;
    log_prob_offset_ = kLogZero;
    classes_.log_probs = certain_log_probs_.begin() + 1;
    SelectCandidates();
  }
  TL_REQUIRE(std::min<size_t>(selector_.candidates().size(), width_) <= kMaxHypothesisCount,
             "beamWidth must be at most {} for an input with more hypotheses than that, received {}",
             kMaxHypothesisCount, width_);
  ReplaceHypotheses();
  return {};
}

}  // namespace tensorlane::ctc
