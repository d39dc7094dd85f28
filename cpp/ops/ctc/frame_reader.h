// A recognizer's output as the decoder sees it: one validated frame at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/source.h"
#include "core/status.h"
#include "core/tiles.h"
#include "ops/ctc/alphabet.h"
#include "ops/ctc/constants.h"

namespace tensorlane::ctc {

// The classes of a frame that a beam search tries: the best one, then the others in ascending order.
struct FrameClasses {
  uint32_t count;
  const int32_t* ids;
  const double* scores;
  // kLogZero at index kNone.
  const double* log_probs;
  // By class id, from kNone: its index among them, or kNone.
  const int32_t* indices;
  double best_log_prob;
};

class FrameReader {
 public:
  // `name` is that of the argument `x`.
  FrameReader(const char* name, const Source& x, const Alphabet& alphabet);

  // Excludes every class but `ids` and the blanks.
  void RestrictClasses(const Source& ids);
  // Must precede FindClasses.
  void SetMinLogProb(double min_log_prob);

  // Moves to a row of `x`, and may read ahead to row `read_end`. The other methods describe that frame.
  void Seek(size_t row, size_t read_end) {
    if (row - tile_begin_ >= tile_row_count_) LoadTile(row, read_end);
    const size_t index = row - tile_begin_;
    row_ = tile_ + index * row_bytes_;
    if (filters_first_) return FilterAndFindMax();
    max_id_ = max_ids_[index];
    if (!log_sums_) return;
    max_logit_ = GetValue(max_id_);
    log_sum_ = log_sums_[index];
  }

  // Whether the frame has no NaN, and a maximum that the input kind allows.
  bool IsValidFrame() const { return GetValue(max_id_) >= min_maximum_ && GetValue(max_id_) <= max_maximum_; }
  Error MakeFrameError(size_t sequence, size_t frame) const;

  double GetClassScore(int32_t id) const { return GetValue(id) - max_logit_ - log_sum_; }
  // GetClassScore of each of `ids`, whose count is even. Returns the highest.
  double GatherClassScores(std::span<const int32_t> ids, double* scores) const;
  // The lowest of the best allowed classes.
  int32_t GetBestClass() const { return !is_allowed_ || is_allowed_[max_id_] ? max_id_ : FindBestAllowedClass(); }
  // The second blank is merged into the blank.
  FrameClasses FindClasses();

 private:
  double GetValue(int32_t id) const {
    return is_float64_ ? static_cast<const double*>(row_)[id] : static_cast<const float*>(row_)[id];
  }
  int32_t FindBestAllowedClass() const;
  void LoadTile(size_t row, size_t read_end);
  void ReduceRows(const void* rows, size_t row_count);
  void FilterRow(double threshold);
  void FilterAndFindMax();
  template <class T>
  uint32_t ScoreFilteredClasses(int32_t best_id);
  uint32_t MergeBlanks(uint32_t count);

  const char* name_;
  Alphabet alphabet_;
  double min_maximum_;
  double max_maximum_;
  bool is_float64_;
  size_t row_bytes_;
  size_t max_tile_row_count_;
  TileReader reader_;

  size_t tile_begin_ = 0;
  size_t tile_row_count_ = 0;
  const uint8_t* tile_ = nullptr;
  int32_t* max_ids_;
  void* maxima_;
  double* log_sums_;

  const void* row_ = nullptr;
  int32_t max_id_ = 0;
  // The log-softmax normalizer, in two terms so that a huge maximum cannot absorb the other.
  double max_logit_ = 0;
  double log_sum_ = 0;

  const int32_t* allowed_ids_ = nullptr;
  size_t allowed_count_ = 0;
  uint8_t* is_allowed_ = nullptr;

  double min_score_ = 0;
  // Without a softmax the threshold is known in advance, so one pass finds the classes above it, and so the maximum.
  bool filters_first_ = false;
  int32_t* filtered_ids_ = nullptr;
  size_t filtered_count_ = 0;
  int32_t* ids_ = nullptr;
  double* scores_ = nullptr;
  double* log_probs_ = nullptr;
  int32_t* indices_ = nullptr;
  uint32_t found_count_ = 0;
};

}  // namespace tensorlane::ctc
