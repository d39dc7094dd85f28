#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/ctc/frame_reader.h"

namespace tensorlane::ctc {

// What a forced alignment needs of each frame: one column for the blank, and one for each class of its text.
// The alignment makes several passes over the frames, so the first 4 MiB of these rows are cached.
class Emissions {
 public:
  // No class costs more in a frame, so that a text of probability 0 still has a best alignment.
  static constexpr double kMaxCost = 1e9;

  // `ids` has the class of each column, and an even length.
  Emissions(const Source& x, const Alphabet& alphabet, std::span<const int32_t> ids);

  // Must be called first.
  Status ValidateFrames();

  // How far each column's log-probability is below that of the frame's best column. Valid until the next call.
  const double* GetCosts(size_t frame);
  double GetScore(size_t frame, size_t column);

 private:
  // Scores, then costs. Frames that are not cached share one row.
  double* GetRow(size_t frame) const { return rows_ + std::min(frame, cached_count_) * 2 * ids_.size(); }
  // In the reader's current frame.
  double ReadScore(size_t column) const;
  void GatherRow(size_t frame);

  Alphabet alphabet_;
  FrameReader frames_;
  size_t frame_count_;
  std::span<const int32_t> ids_;
  size_t cached_count_;
  double* rows_;
};

}  // namespace tensorlane::ctc
