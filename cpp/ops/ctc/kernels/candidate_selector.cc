#include "ops/ctc/candidate_selector.h"

#include <cassert>
#include <utility>

namespace tensorlane::ctc {
namespace {

struct Cutoff {
  double score;
  // How many of the scores that equal it are selected.
  size_t tie_count;
};

// Quickselect, with a branchless three-way partition. `scores` and `buffer` are overwritten.
Cutoff FindCutoff(double* scores, size_t count, size_t selected_count, double* buffer) {
  assert(selected_count >= 1 && selected_count <= count);
  for (uint32_t random_state = 1;;) {
    random_state = random_state * 1664525 + 1013904223;
    const double pivot = scores[uint64_t{random_state} * count >> 32];
    size_t higher_count = 0;
    size_t lower_count = 0;
    for (size_t i = 0; i < count; ++i) {
      const double score = scores[i];
      scores[higher_count] = buffer[lower_count] = score;
      higher_count += score > pivot;
      lower_count += score < pivot;
    }
    if (selected_count <= higher_count) {
      count = higher_count;
    } else if (selected_count <= count - lower_count) {
      return {pivot, selected_count - higher_count};
    } else {
      selected_count -= count - lower_count;
      count = lower_count;
      std::swap(scores, buffer);
    }
  }
}

}  // namespace

void CandidateSelector::DiscardExcess() {
  const std::span all = candidates();
  scores_.resize(2 * all.size());
  double* scores = scores_.begin();
  const double threshold = threshold_;
  size_t count = 0;
  for (const BeamCandidate candidate : all) {
    all[count] = candidate;
    scores[count] = candidate.score;
    count += candidate.score >= threshold;
  }
  if (count > max_count_) {
    const auto [cutoff, tie_count] = FindCutoff(scores, count, max_count_, scores + count);
    size_t seen_tie_count = 0;
    for (const BeamCandidate candidate : all.first(std::exchange(count, 0))) {
      all[count] = candidate;
      const bool is_tie = candidate.score == cutoff;
      seen_tie_count += is_tie;
      count += (candidate.score > cutoff) | (is_tie & (seen_tie_count <= tie_count));
    }
    threshold_ = cutoff;
  }
  candidates_.resize(count);
}

}  // namespace tensorlane::ctc
