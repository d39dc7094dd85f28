// The state of one prefix beam search. kernels/beam.cc advances it by a frame, and beam.cc holds the rest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/ctc/candidate_selector.h"
#include "ops/ctc/frame_reader.h"
#include "ops/ctc/text_scorer.h"
#include "ops/ctc/transcript.h"

namespace tensorlane::ctc {

// A wider beam is valid as long as the input gives it no more hypotheses than this.
constexpr int32_t kMaxHypothesisCount = 1 << 17;

// How an alignment ends.
enum Ending : uint8_t { kBlankEnding, kTokenEnding, kAnyEnding };

// The log-probabilities of a set of alignments. A frame adds the same term to both, so they form one vector.
struct AlignmentScores {
  double sum;
  double best;
};

// A prefix: a sequence of classes, identified by its hash.
struct Hypothesis {
  // By ending.
  AlignmentScores scores[3];
  uint64_t hash;
  // Of the prefix without its last class.
  uint64_t parent_hash;
  // By ending: the last token of the best alignment, in the transcript.
  int32_t links[3];
  int32_t last_id;

  double log_prob() const { return scores[kAnyEnding].sum; }
  Ending GetBestEnding() const { return static_cast<Ending>(scores[kTokenEnding].best > scores[kBlankEnding].best); }
  // A class can be appended to itself only after a blank.
  Ending GetEndingsBefore(int32_t id) const { return static_cast<Ending>((id != last_id) * kAnyEnding); }
  Ending GetBestEndingBefore(int32_t id) const { return static_cast<Ending>((id != last_id) & GetBestEnding()); }
  // Whether a repeat of `last_id` would continue the token at `links[kTokenEnding]`.
  bool has_open_token() const { return scores[kTokenEnding].best > kLogZero; }
};

// A hypothesis, scored as if the input ended here.
struct FinalHypothesis {
  double score;
  double log_prob;
  uint64_t text_hash;
  int32_t link;
  int32_t last_id;
  uint32_t index;
};

class Beam {
 public:
  // Unless `is_biased`, hotword bonuses count only in final scores, so the beam is that of a search without hotwords.
  Beam(int32_t blank, int32_t width, const TextScorer& scorer, bool is_biased, Transcript& transcript)
      : blank_(blank), width_(width), scorer_(scorer), is_biased_(is_biased), transcript_(transcript) {}

  std::span<Hypothesis> hypotheses() const { return {hypotheses_.begin(), hypotheses_.size()}; }

  void Start();
  Status Advance(const FrameClasses& classes, int32_t frame);
  void AppendFinalHypotheses(ScratchVector<FinalHypothesis>& output) const;

  // Calls transfer(address, byte_count) for each part of the state, in an order that suits both saving and restoring.
  template <class Transfer>
  void TransferState(Transfer transfer) {
    auto count = static_cast<uint32_t>(hypotheses_.size());
    transfer(&count, sizeof(count));
    transfer(&log_prob_offset_, sizeof(log_prob_offset_));
    hypotheses_.resize(count);
    transfer(hypotheses_.begin(), count * sizeof(Hypothesis));
    if (!scorer_.uses_text()) return;
    texts_.resize(count);
    transfer(texts_.begin(), count * sizeof(TextState));
  }

 private:
  // How a hypothesis relates to the current frame.
  struct FrameLinks {
    // The index of its last class in `classes_`, or kNone.
    int32_t class_index;
    // Its parent, if that is in the beam and its last class is in the frame; else kNone.
    int32_t parent_index;
    int32_t next_with_class;
    int32_t next_in_bucket;
    // If its last class is in the frame: its sums after the frame, for kTokenEnding and kAnyEnding.
    double token_sum;
    double sum;
  };

  // Upper bounds on a hypothesis's text score after a class that ends no word and extends no hotword match.
  struct TextScoreBounds {
    // By whether the class's first byte is in `continuation_mask`.
    double bounds[2];
    uint64_t continuation_mask;
  };

  bool is_rescored() const { return is_biased_ || scorer_.fusion; }

  void AdvanceByBlank(double log_prob);
  void ReserveFrameArrays(size_t hypothesis_count);
  void SelectCandidates();
  size_t ScoreBlankEndings();
  void LinkHypotheses(size_t repeating_count);
  void ScoreTokenEndings(size_t repeating_count);
  void RescoreUnchangedHypotheses();
  template <class Function>
  void WithSourcesForClass(uint32_t class_index, Function add_candidates);
  void RaiseThreshold(const double* alternatives, double log_prob);
  void AppendCandidates(const double* sources, double log_prob, int32_t class_index);
  void AddCandidates();
  void AddRescoredExtensions(uint32_t class_index);
  void AddRescoredCandidates();
  double AddHotwordBonus(const BeamCandidate& candidate, const HotwordMatch& match);
  void RetainCommittedCandidate();

  // Whether the best alignment that ends in the hypothesis's last token now comes from its parent.
  bool PrefersParentPath(size_t index) const;
  Ending GetUnchangedBestEnding(size_t index) const;
  HotwordMatch GetExtendedMatch(size_t index, int32_t id) const;
  HotwordMatch GetUnchangedMatch(size_t index, Ending ending) const;
  void BuildTextStates();
  void ReplaceHypotheses();

  int32_t blank_;
  int32_t width_;
  const TextScorer& scorer_;
  bool is_biased_;
  Transcript& transcript_;

  // Added to each reported log-probability: 0, or kLogZero after a frame in which every hypothesis has probability 0.
  // `Advance` then gives that frame's best class log-probability 0, so that decoding continues.
  double log_prob_offset_ = 0;
  ScratchVector<Hypothesis> hypotheses_;
  ScratchVector<TextState> texts_;

  // The rest is valid within one frame.
  int32_t frame_ = 0;
  FrameClasses classes_{};
  double blank_log_prob_ = 0;
  int32_t confident_id_ = kNone;
  // The arrays up to `terms_` have one entry per hypothesis, and capacity for one more.
  size_t frame_array_capacity_ = 0;
  FrameLinks* links_ = nullptr;
  // The hypotheses whose last class is in the frame. AddRescoredExtensions reuses the array.
  int32_t* indices_ = nullptr;
  // Each hypothesis's score after the frame, if it gains no token.
  double* unchanged_scores_ = nullptr;
  // What each hypothesis contributes to its extension by the current class.
  double* source_log_probs_ = nullptr;
  TextScoreBounds* text_bounds_ = nullptr;
  // The operands of LogAddExp, and the hypotheses that they belong to.
  int32_t* merged_indices_ = nullptr;
  double* terms_[2] = {};
  // The heads of two sets of linked lists: by prefix hash, and by class index.
  ScratchVector<int32_t> list_heads_;
  // Null if no last class is in the frame.
  int32_t* first_with_class_ = nullptr;
  // An upper bound on the score of any extension, before the class's own share.
  double max_source_score_ = 0;
  // The class log-probabilities that replace those of a frame in which every hypothesis has probability 0.
  ScratchVector<double> certain_log_probs_;
  CandidateSelector selector_;
  // The best candidate without provisional bonuses, with that score. Partial matches must not evict it.
  BeamCandidate committed_candidate_{};
  ScratchVector<Hypothesis> next_hypotheses_;
  ScratchVector<TextState> next_texts_;
};

}  // namespace tensorlane::ctc
