// Decodes one sequence at a time: the best path at width 1, else prefix beam search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/ctc/beam.h"
#include "ops/ctc/sequence_iterator.h"

namespace tensorlane::ctc {

class Search {
 public:
  Search(const Alphabet& alphabet, int32_t beam_width, const TextScorer& scorer, Transcript& transcript);

  int32_t frame_count() const { return progress_.frame_count; }

  // Starts with no frames, or from what Save wrote.
  void Start();
  void Restore(const void* state);

  // Appends `rows` to the sequence. `sequence` is its index, for errors.
  Status Run(FrameReader& frames, const SequenceRows& rows, size_t sequence);

  // Adds the best hypotheses with distinct texts to the transcript. If `will_save`, the tokens of the others stay too.
  void Report(size_t sequence, size_t n_best, bool will_save);

  // Follows Report, and returns the byte count that Save writes. The transcript of the next call must hold the tokens
  // of `live_links()` as its links 0, 1, and so on.
  size_t PrepareSave();
  void Save(void* state);
  std::span<const int32_t> live_links() const { return {links_.begin(), links_.size()}; }

 private:
  struct Progress {
    int32_t frame_count = 0;
    // The best path, at width 1. Its probability is `prob_factor` times e^log_prob, which saves a logarithm per frame.
    double log_prob = 0;
    double prob_factor = 1;
    // It may still grow, so it is not in the transcript yet.
    Token last_token{};
  };

  std::span<Beam> beams() { return {beams_, beam_count_}; }
  void AdvanceBestPath(const FrameReader& frames);
  void SelectFinalHypotheses(size_t n_best);
  // Keeps the tokens that are reachable from `links_` and, if `is_searching`, from the search's own paths.
  void CollectGarbage(bool is_searching);

  // Calls visit(link) with a reference to each link that the search holds.
  template <class Visit>
  [[gnu::always_inline]] void ForEachLink(Visit visit) {
    visit(progress_.last_token.previous_link);
    for (Beam& beam : beams()) {
      for (Hypothesis& hypothesis : beam.hypotheses()) {
        for (int32_t& link : hypothesis.links) visit(link);
      }
    }
  }

  size_t CountLinks();

  // The same, for the links of tokens that may still grow.
  template <class Visit>
  [[gnu::always_inline]] void ForEachOpenLink(Visit visit) {
    for (Beam& beam : beams()) {
      for (Hypothesis& hypothesis : beam.hypotheses()) {
        if (hypothesis.has_open_token()) visit(hypothesis.links[kTokenEnding]);
      }
    }
  }

  template <class Transfer>
  void TransferState(Transfer transfer) {
    transfer(&progress_, sizeof(progress_));
    for (Beam& beam : beams()) beam.TransferState(transfer);
  }

  Alphabet alphabet_;
  Transcript& transcript_;
  Progress progress_;
  // Hotwords add a second, biased beam. The first one guarantees that they never make the result worse.
  Beam beams_[2];
  size_t beam_count_;
  size_t next_collection_size_ = 0;
  ScratchVector<int32_t> links_;
  ScratchVector<Token> open_tokens_;
  ScratchVector<FinalHypothesis> final_hypotheses_;
  ScratchVector<FinalHypothesis> selected_hypotheses_;
  ScratchVector<uint64_t> text_hashes_;
};

}  // namespace tensorlane::ctc
