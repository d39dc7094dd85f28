// Viterbi over costs that only grow along a path. So once some path is known to end within a budget, every state above
// that budget can be dropped and the result is still exact. What remains is a narrow band, if the text fits the frames.
#include "ops/ctc/align.h"

#include <algorithm>

#include "core/scratch_vector.h"
#include "core/tiles.h"
#include "core/zeros.h"
#include "ops/ctc/emissions.h"
#include "ops/ctc/kernels/trellis.h"
#include "ops/ctc/transcript.h"

namespace tensorlane::ctc {
namespace {

// A copy of pairs `first` to `end` - 1 of the trellis.
struct Band {
  size_t first;
  size_t end;
  double* costs;

  double GetBlankCost(size_t j) const { return j >= first && j < end ? costs[j - first] : kInfinity; }
  double GetTokenCost(size_t j) const { return j >= first && j < end ? costs[end - first + j - first] : kInfinity; }
};

class Aligner {
 public:
  // The pair after the last token holds the final blank.
  Aligner(Emissions& emissions, size_t frame_count, size_t token_count, const int32_t* columns)
      : emissions_(emissions),
        frame_count_(frame_count),
        token_count_(token_count),
        last_frames_(Allocate<size_t>(token_count + 1)),
        skip_costs_(AllocateZeros<double>(token_count + 2)),
        columns_(columns),
        row_{Allocate<double>(token_count + 2), Allocate<double>(token_count + 2)} {
    last_frames_[token_count] = frame_count;
    for (size_t j = token_count; j-- > 0;) {
      const bool is_repeat = columns[j + 1] == columns[j];
      if (is_repeat) skip_costs_[j + 1] = kInfinity;
      last_frames_[j] = last_frames_[j + 1] - 1 - is_repeat;
    }
    // This balances the memory of the checkpoints against that of one segment.
    while (uint64_t{segment_length_} * segment_length_ * segment_length_ < uint64_t{frame_count} * token_count / 4)
      segment_length_ *= 2;
    // A trellis that fits in the cache is one segment, which needs no forward pass.
    if (uint64_t{frame_count} * (token_count + 2) < kTileBytes / 4) segment_length_ = frame_count + 1;
    checkpoints_ = Allocate<Band>(frame_count / segment_length_ + 1);
  }

  // Writes the column of each frame on the best path.
  void FindPath(int32_t* path) {
    if (frame_count_ <= segment_length_) {
      double initial_costs[] = {0, kInfinity};
      checkpoints_[0] = {0, 1, initial_costs};
      return TraceBack(path);
    }
    // A small trellis is not worth a second attempt.
    double budget = uint64_t{frame_count_} * token_count_ < 4 * kTileBytes ? kInfinity : 32;
    for (size_t previous_completed_count = 0;;) {
      const ScratchScope scope;
      const size_t completed_count = RunForward(budget);
      if (completed_count == frame_count_) return TraceBack(path);
      // Costs tend to grow linearly, so extrapolate with a margin, unless one frame stopped both attempts.
      budget *= completed_count == previous_completed_count
                    ? 16
                    : std::clamp(1.2 * frame_count_ / (completed_count + 1), 1.5, 16.0);
      previous_completed_count = completed_count;
    }
  }

 private:
  Band CopyBand(size_t first, size_t end) const {
    const size_t count = end - first;
    double* costs = Allocate<double>(2 * count);
    CopyRows(costs, 0, row_.blank_costs + first, 0, count * sizeof(double), 1);
    CopyRows(costs + count, 0, row_.token_costs + first, 0, count * sizeof(double), 1);
    return {first, end, costs};
  }

  void PrunePair(size_t j) const { row_.blank_costs[j] = row_.token_costs[j] = kInfinity; }
  bool ExceedsBudget(size_t j, double budget) const {
    return std::min(row_.blank_costs[j], row_.token_costs[j]) > budget;
  }

  // Returns how many frames some path completes within the budget: all, only if it also spells the text.
  size_t RunForward(double budget) {
    for (size_t j = 0; j < token_count_ + 2; ++j) PrunePair(j);
    row_.blank_costs[0] = 0;
    size_t first = 0;
    size_t last = 0;
    for (size_t frame = 0; frame < frame_count_; ++frame) {
      if (frame % segment_length_ == 0) checkpoints_[frame / segment_length_] = CopyBand(first, last + 1);
      last = std::min(last + 1, token_count_);
      const size_t offset = first & ~size_t{1};
      const TrellisRow row{row_.blank_costs + offset, row_.token_costs + offset};
      AdvanceTrellis(row, last + 1 - offset, skip_costs_ + offset, columns_ + offset, emissions_.GetCosts(frame), row);
      while (first <= last && (frame > last_frames_[first] || ExceedsBudget(first, budget))) PrunePair(first++);
      if (first > last) return frame;
      while (ExceedsBudget(last, budget)) PrunePair(last--);
    }
    return std::min(row_.blank_costs[token_count_], GetLastTokenCost()) <= budget ? frame_count_ : frame_count_ - 1;
  }

  double GetLastTokenCost() const { return token_count_ > 0 ? row_.token_costs[token_count_ - 1] : kInfinity; }

  // Recomputes each segment from its checkpoint, for just the pairs that can lead to the path's known state.
  // Ties go as in torchaudio: the path ends in the token rather than the blank, and came from the latest state.
  void TraceBack(int32_t* path) {
    bool is_in_token = false;
    size_t j = token_count_;
    for (size_t segment = CeilDiv(frame_count_, segment_length_); segment-- > 0;) {
      const ScratchScope scope;
      const size_t start = segment * segment_length_;
      const size_t length = std::min(segment_length_, frame_count_ - start);
      const Band& checkpoint = checkpoints_[segment];
      const size_t first = std::max(j - std::min(j, length + 1), checkpoint.first) & ~size_t{1};
      const size_t width = RoundUp<size_t>(j + 1 - first, 2);
      // Row i holds the costs before the segment's frame i.
      double* rows = Allocate<double>(uint64_t{length + 1} * 2 * width);
      const auto get_row = [&](size_t i) { return TrellisRow{rows + 2 * i * width, rows + (2 * i + 1) * width}; };
      const auto get_previous_token_cost = [&](size_t i) {
        return j > first ? get_row(i).token_costs[j - 1 - first] : kInfinity;
      };
      for (size_t k = 0; k < width; ++k) {
        get_row(0).blank_costs[k] = checkpoint.GetBlankCost(first + k);
        get_row(0).token_costs[k] = checkpoint.GetTokenCost(first + k);
      }
      for (size_t i = 0; i < length; ++i) {
        AdvanceTrellis(get_row(i), width, skip_costs_ + first, columns_ + first, emissions_.GetCosts(start + i),
                       get_row(i + 1));
      }
      if (start + length == frame_count_) {
        is_in_token = j > first && get_previous_token_cost(length) <= get_row(length).blank_costs[j - first];
        j -= is_in_token;
      }
      for (size_t i = length; i-- > 0;) {
        path[start + i] = is_in_token ? columns_[j] : 0;
        const double blank = get_row(i).blank_costs[j - first];
        const double previous_token = get_previous_token_cost(i) + (is_in_token ? skip_costs_[j] : 0);
        if (is_in_token && get_row(i).token_costs[j - first] <= std::min(blank, previous_token)) continue;
        is_in_token = previous_token < blank;
        j -= is_in_token;
      }
    }
  }

  Emissions& emissions_;
  size_t frame_count_;
  size_t token_count_;
  // The last frame at which each token leaves enough frames for those after it.
  size_t* last_frames_;
  double* skip_costs_;
  const int32_t* columns_;
  // Of the forward pass.
  TrellisRow row_;
  size_t segment_length_ = 16;
  // The band before each segment of frames.
  Band* checkpoints_;
};

}  // namespace

Status Align(const Source& x, const Source& ids, const Alphabet& alphabet, Sink result) {
  TL_ASSIGN_OR_RETURN(resolved, ResolveAlphabet(alphabet, "x", x.shape(), false));
  TL_REQUIRE(ids.shape().size() == 1, "ids must be 1-D, received shape {}", ids.shape());
  const int32_t class_count = resolved.class_count;
  const size_t frame_count = x.count() / class_count;
  const size_t token_count = ids.count();

  const auto* id_values = ReadAll<double>(ids);
  auto* columns = AllocateZeros<int32_t>(token_count + 2);
  auto* column_by_id = AllocateZeros<int32_t>(class_count);
  ScratchVector<int32_t> column_ids;
  column_ids.append() = resolved.blank;
  size_t min_frame_count = token_count;
  for (size_t j = 0; j < token_count; ++j) {
    const double value = id_values[j];
    TL_REQUIRE(value >= 0 && value < class_count && !resolved.IsBlank(static_cast<int32_t>(value)),
               "ids[{}] must be a class from 0 to {} and not the blank, received {}", j, class_count - 1, value);
    const auto id = static_cast<int32_t>(value);
    if (column_by_id[id] == 0) {
      column_by_id[id] = static_cast<int32_t>(column_ids.size());
      column_ids.append() = id;
    }
    columns[j] = column_by_id[id];
    min_frame_count += j > 0 && columns[j] == columns[j - 1];
  }
  TL_REQUIRE(frame_count >= min_frame_count,
             "x must have at least {} frames, one for each token and a blank between repeats, received {}",
             min_frame_count, frame_count);

  if (column_ids.size() % 2 != 0) column_ids.append() = resolved.blank;
  Emissions emissions(x, resolved, {column_ids.begin(), column_ids.size()});
  TL_TRY(emissions.ValidateFrames());
  auto* path = Allocate<int32_t>(frame_count);
  Aligner(emissions, frame_count, token_count, columns).FindPath(path);

  Transcript transcript;
  Token last_token;
  double log_prob = 0;
  for (size_t frame = 0; frame < frame_count; ++frame) {
    const double score = emissions.GetScore(frame, path[frame]);
    log_prob += resolved.ConvertScoreToLogProb(score);
    if (path[frame] != 0)
      transcript.ExtendPath(last_token, static_cast<int32_t>(frame), column_ids[path[frame]], score);
  }
  transcript.AddHypothesis(0, transcript.AddToken(last_token), log_prob, log_prob);
  return transcript.Write(resolved, result);
}

}  // namespace tensorlane::ctc
