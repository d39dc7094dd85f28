#include "ops/ctc/emissions.h"

#include "ops/ctc/kernels/log_probs.h"

namespace tensorlane::ctc {

Emissions::Emissions(const Source& x, const Alphabet& alphabet, std::span<const int32_t> ids)
    : alphabet_(alphabet),
      frames_("x", x, alphabet),
      frame_count_(x.count() / alphabet.class_count),
      ids_(ids),
      cached_count_(std::min(frame_count_, 64 * kTileBytes / (2 * ids_.size() * sizeof(double)))),
      rows_(Allocate<double>((cached_count_ + 1) * 2 * ids_.size())) {
  assert(ids.size() % 2 == 0);
}

[[gnu::always_inline]] inline double Emissions::ReadScore(size_t column) const {
  const double score = frames_.GetClassScore(ids_[column]);
  return column == 0 ? std::max(score, frames_.GetClassScore(alphabet_.GetSecondBlank())) : score;
}

void Emissions::GatherRow(size_t frame) {
  double* scores = GetRow(frame);
  double* costs = scores + ids_.size();
  double max_score = frames_.GatherClassScores(ids_, scores);
  scores[0] = ReadScore(0);
  max_score = std::max(max_score, scores[0]);
  if (alphabet_.has_prob_scores()) ComputeLogs(scores, ids_.size(), costs);
  ComputeCosts(alphabet_.has_prob_scores() ? costs : scores, ids_.size(), alphabet_.ConvertScoreToLogProb(max_score),
               kMaxCost, costs);
}

Status Emissions::ValidateFrames() {
  for (size_t frame = 0; frame < frame_count_; ++frame) {
    frames_.Seek(frame, frame_count_);
    if (!frames_.IsValidFrame()) return frames_.MakeFrameError(0, frame);
    if (frame < cached_count_) GatherRow(frame);
  }
  return {};
}

const double* Emissions::GetCosts(size_t frame) {
  if (frame >= cached_count_) {
    frames_.Seek(frame, frame_count_);
    GatherRow(frame);
  }
  return GetRow(frame) + ids_.size();
}

double Emissions::GetScore(size_t frame, size_t column) {
  if (frame < cached_count_) return GetRow(frame)[column];
  frames_.Seek(frame, frame_count_);
  return ReadScore(column);
}

}  // namespace tensorlane::ctc
