#include "ops/ctc/search.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "simd/scalar_math.h"

namespace tensorlane::ctc {
namespace {

// The lower last class wins a tie.
bool HasLowerRank(const FinalHypothesis& a, const FinalHypothesis& b) {
  if (a.score != b.score) return a.score < b.score;
  return a.last_id != b.last_id ? a.last_id > b.last_id : a.index > b.index;
}

// Adds `hash`, which is not 0, to an open-addressing set whose size is a power of 2. Returns false if it was there.
bool InsertHash(std::span<uint64_t> set, uint64_t hash) {
  size_t index = hash >> 32 & (set.size() - 1);
  while (set[index] != 0 && set[index] != hash) index = (index + 1) & (set.size() - 1);
  return std::exchange(set[index], hash) == 0;
}

}  // namespace

Search::Search(const Alphabet& alphabet, int32_t beam_width, const TextScorer& scorer, Transcript& transcript)
    : alphabet_(alphabet),
      transcript_(transcript),
      beams_{{alphabet.blank, beam_width, scorer, false, transcript},
             {alphabet.blank, beam_width, scorer, true, transcript}},
      beam_count_(beam_width == 1   ? 0
                  : scorer.hotwords ? 2
                                    : 1),
      next_collection_size_(transcript.size() + kTileBytes / 16) {}

void Search::Start() {
  progress_ = {};
  for (Beam& beam : beams()) beam.Start();
}

void Search::SelectFinalHypotheses(size_t n_best) {
  selected_hypotheses_.resize(0);
  if (beam_count_ == 0) {
    const double log_prob = progress_.log_prob + Log(progress_.prob_factor);
    selected_hypotheses_.append() = {log_prob, log_prob, 0, transcript_.AddToken(progress_.last_token), kNone, 0};
    return;
  }
  final_hypotheses_.resize(0);
  for (const Beam& beam : beams()) beam.AppendFinalHypotheses(final_hypotheses_);
  FinalHypothesis* begin = final_hypotheses_.begin();
  FinalHypothesis* end = final_hypotheses_.end();
  if (n_best == 1) {
    selected_hypotheses_.append() = *std::max_element(begin, end, HasLowerRank);
    return;
  }
  constexpr uint64_t kEmpty = 0;
  text_hashes_.resize(std::bit_ceil(2 * std::min(n_best, final_hypotheses_.size())));
  FillElements(text_hashes_.begin(), text_hashes_.size(), &kEmpty, sizeof(kEmpty));
  std::make_heap(begin, end, HasLowerRank);
  for (; begin != end && selected_hypotheses_.size() < n_best; std::pop_heap(begin, end--, HasLowerRank)) {
    if (InsertHash({text_hashes_.begin(), text_hashes_.size()}, begin->text_hash))
      selected_hypotheses_.append() = *begin;
  }
}

void Search::Report(size_t sequence, size_t n_best, bool will_save) {
  SelectFinalHypotheses(n_best);
  links_.resize(0);
  for (const FinalHypothesis& hypothesis : selected_hypotheses_) links_.append() = hypothesis.link;
  if (beam_count_ > 0) CollectGarbage(will_save);
  transcript_.PinTokens();
  for (size_t i = 0; i < selected_hypotheses_.size(); ++i) {
    const FinalHypothesis& hypothesis = selected_hypotheses_[i];
    transcript_.AddHypothesis(sequence, links_[i], hypothesis.log_prob,
                              hypothesis.log_prob == kLogZero ? kLogZero : hypothesis.score);
  }
}

}  // namespace tensorlane::ctc
