#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "core/scratch_vector.h"

namespace tensorlane::ctc {

// A hypothesis of the next beam.
struct BeamCandidate {
  double score;
  // The hypothesis of the current beam that it continues.
  int32_t source_index;
  // The class that it appends, as an index into FrameClasses, or kNone.
  int32_t class_index;
};

// Selects the candidates with the highest scores. The earlier candidate wins a tie, and order is preserved.
class CandidateSelector {
 public:
  void Reset(size_t max_count) {
    max_count_ = max_count;
    threshold_ = std::numeric_limits<double>::lowest();
    candidates_.resize(0);
  }

  size_t max_count() const { return max_count_; }
  std::span<BeamCandidate> candidates() const { return {candidates_.begin(), candidates_.size()}; }

  // No candidate below this is selected.
  double threshold() const { return threshold_; }
  // The caller appends `max_count` candidates with at least this score.
  void RaiseThreshold(double score) { threshold_ = score > threshold_ ? score : threshold_; }

  // The destination for up to `capacity` candidates, none below the threshold. EndAppend receives the end of those
  // written.
  BeamCandidate* BeginAppend(size_t capacity) {
    const size_t size = candidates_.size();
    candidates_.resize(size + capacity);
    return candidates_.begin() + size;
  }
  void EndAppend(const BeamCandidate* end) { candidates_.resize(end - candidates_.begin()); }

  // Discards all but the best `max_count` candidates, and raises the threshold. More may be appended afterwards.
  void Select() {
    if (candidates_.size() > max_count_) DiscardExcess();
  }

 private:
  void DiscardExcess();

  ScratchVector<BeamCandidate> candidates_;
  ScratchVector<double> scores_;
  size_t max_count_ = 0;
  double threshold_ = 0;
};

}  // namespace tensorlane::ctc
