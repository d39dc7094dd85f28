#include "ops/ctc/frame_reader.h"

#include <cmath>
#include <utility>

#include "core/copy.h"
#include "core/zeros.h"
#include "ops/ctc/kernels/log_probs.h"
#include "primitives/reduction/row_kernels.h"
#include "simd/scalar_math.h"

namespace tensorlane::ctc {
namespace {

// Above this class count, most blocks of a frame hold no likely class. It shrinks with the tiles, for the fuzzers.
constexpr size_t kSparseClassCount = kTileBytes / 128;

struct MaximumRange {
  double min_value;
  double max_value;
  const char* rule;
};

const MaximumRange& GetMaximumRange(InputKind input) {
  constexpr double kTolerance = 1e-3;
  constexpr double kMaxFinite = std::numeric_limits<double>::max();
  static constexpr MaximumRange kRanges[] = {{-kMaxFinite, kMaxFinite, "finite for input \"logits\""},
                                             {kLogZero, kTolerance, "at most 0 for input \"logProbs\""},
                                             {-kTolerance, 1 + kTolerance, "from 0 to 1 for input \"probs\""}};
  return kRanges[std::to_underlying(input)];
}

template <class T>
void ComputeMaximaAndSums(const void* rows, size_t row_count, size_t class_count, int32_t* max_ids, void* maxima,
                          double* sums) {
  ArgMaxRows(static_cast<const T*>(rows), row_count, class_count, max_ids, static_cast<T*>(maxima));
  if (sums) SumExpRows(static_cast<const T*>(rows), row_count, class_count, static_cast<const T*>(maxima), sums);
}

}  // namespace

FrameReader::FrameReader(const char* name, const Source& x, const Alphabet& alphabet)
    : name_(name),
      alphabet_(alphabet),
      min_maximum_(GetMaximumRange(alphabet.input).min_value),
      max_maximum_(GetMaximumRange(alphabet.input).max_value),
      is_float64_(x.dtype() == DType::kFloat64),
      row_bytes_(alphabet.class_count * (is_float64_ ? sizeof(double) : sizeof(float))),
      max_tile_row_count_(std::max<size_t>(1, std::min(x.count() / alphabet.class_count, kTileBytes / row_bytes_))),
      reader_(x, is_float64_ ? DType::kFloat64 : DType::kFloat32, max_tile_row_count_ * alphabet.class_count),
      max_ids_(Allocate<int32_t>(max_tile_row_count_)),
      maxima_(Allocate<double>(max_tile_row_count_)),
      log_sums_(alphabet.input == InputKind::kLogits ? Allocate<double>(max_tile_row_count_ + 1) : nullptr) {}

void FrameReader::RestrictClasses(const Source& ids) {
  allowed_ids_ = ReadAll<int32_t>(ids);
  allowed_count_ = ids.count();
  is_allowed_ = AllocateZeros<uint8_t>(alphabet_.class_count);
  is_allowed_[alphabet_.blank] = is_allowed_[alphabet_.GetSecondBlank()] = 1;
  for (size_t i = 0; i < allowed_count_; ++i) is_allowed_[allowed_ids_[i]] = 1;
}

void FrameReader::SetMinLogProb(double min_log_prob) {
  // A class exactly at the threshold passes, however exp and log round. One of probability 0 never does.
  constexpr double kRoundingError = 1e-14;
  min_log_prob = std::min(min_log_prob, 1.0);
  min_log_prob = std::max(min_log_prob - kRoundingError * (1 - min_log_prob), std::numeric_limits<double>::lowest());
  min_score_ = alphabet_.has_prob_scores() ? Exp(min_log_prob) : min_log_prob;
  filters_first_ = !log_sums_;
  const size_t capacity = alphabet_.class_count + size_t{1};
  filtered_ids_ = Allocate<int32_t>(capacity);
  ids_ = Allocate<int32_t>(capacity);
  scores_ = Allocate<double>(capacity + 1) + 1;
  log_probs_ = alphabet_.has_prob_scores() ? Allocate<double>(capacity + 1) + 1 : scores_;
  log_probs_[kNone] = kLogZero;
  indices_ = Allocate<int32_t>(capacity) + 1;
  FillElements(indices_ - 1, capacity, &kNone, sizeof(kNone));
}

void FrameReader::ReduceRows(const void* rows, size_t row_count) {
  const auto compute = is_float64_ ? ComputeMaximaAndSums<double> : ComputeMaximaAndSums<float>;
  compute(rows, row_count, alphabet_.class_count, max_ids_, maxima_, log_sums_);
  if (log_sums_) ComputeLogs(log_sums_, row_count, log_sums_);
}

HWY_INLINE void FrameReader::FilterRow(double threshold) {
  const size_t class_count = alphabet_.class_count;
  const auto* floats = static_cast<const float*>(row_);
  if (is_float64_) {
    filtered_count_ = FindIndicesAtLeast(static_cast<const double*>(row_), class_count, threshold, filtered_ids_);
  } else if (alphabet_.has_prob_scores() && class_count > kSparseClassCount) {
    filtered_count_ = FindLikelyClasses(floats, class_count, static_cast<float>(threshold), filtered_ids_);
  } else {
    filtered_count_ = FindIndicesAtLeast(floats, class_count, static_cast<float>(threshold), filtered_ids_);
  }
}

void FrameReader::LoadTile(size_t row, size_t read_end) {
  assert(row < read_end);
  tile_begin_ = row;
  tile_row_count_ = std::min(max_tile_row_count_, read_end - row);
  const size_t class_count = alphabet_.class_count;
  tile_ = static_cast<const uint8_t*>(reader_.Read(row * class_count, tile_row_count_ * class_count));
  if (!filters_first_) ReduceRows(tile_, tile_row_count_);
}

void FrameReader::FilterAndFindMax() {
  FilterRow(min_score_);
  // If many classes pass, a vector pass over all of them is faster.
  if (filtered_count_ == 0 || filtered_count_ > 4 + alphabet_.class_count / size_t{16}) {
    ReduceRows(row_, 1);
    max_id_ = max_ids_[0];
    return;
  }
  max_id_ = filtered_ids_[0];
  for (size_t i = 1; i < filtered_count_; ++i) {
    const double value = GetValue(filtered_ids_[i]);
    if (value > GetValue(max_id_) || std::isnan(value)) max_id_ = filtered_ids_[i];
  }
}

Error FrameReader::MakeFrameError(size_t sequence, size_t frame) const {
  const double maximum = GetValue(max_id_);
  TL_REQUIRE(!std::isnan(maximum), "{} must have no NaN, received one in frame {} of sequence {}", name_, frame,
             sequence);
  return MakeRangeError("each frame's maximum in {} must be {}, received {} in frame {} of sequence {}", name_,
                        GetMaximumRange(alphabet_.input).rule, maximum, frame, sequence);
}

int32_t FrameReader::FindBestAllowedClass() const {
  int32_t best_id = alphabet_.blank;
  double maximum = GetValue(best_id);
  for (size_t i = 0; i <= allowed_count_; ++i) {
    const int32_t id = i < allowed_count_ ? allowed_ids_[i] : alphabet_.GetSecondBlank();
    const double value = GetValue(id);
    if (value > maximum || (value == maximum && id < best_id)) {
      best_id = id;
      maximum = value;
    }
  }
  return best_id;
}

// Returns the new count.
[[gnu::noinline]] uint32_t FrameReader::MergeBlanks(uint32_t count) {
  uint32_t blank_index = count;
  uint32_t merged_count = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const bool is_blank = alphabet_.IsBlank(ids_[i]);
    if (is_blank && blank_index < count) {
      double terms[2][2] = {{log_probs_[blank_index]}, {log_probs_[i]}};
      LogAddExp(terms[0], terms[1], 1);
      log_probs_[blank_index] = terms[0][0];
      continue;
    }
    if (is_blank) blank_index = merged_count;
    ids_[merged_count] = is_blank ? alphabet_.blank : ids_[i];
    scores_[merged_count] = scores_[i];
    log_probs_[merged_count++] = log_probs_[i];
  }
  return merged_count;
}

template <class T>
HWY_INLINE uint32_t FrameReader::ScoreFilteredClasses(int32_t best_id) {
  const auto* row = static_cast<const T*>(row_);
  const auto get_score = [row, max_logit = max_logit_, log_sum = log_sum_](int32_t id) {
    return row[id] - max_logit - log_sum;
  };
  int32_t* ids = ids_;
  double* scores = scores_;
  const double min_score = min_score_;
  const uint8_t* is_allowed = is_allowed_;
  ids[0] = best_id;
  scores[0] = get_score(best_id);
  uint32_t count = 1;
  HWY_UNROLL(1)
  for (const int32_t id : std::span(filtered_ids_, filtered_count_)) {
    const double score = get_score(id);
    ids[count] = id;
    scores[count] = score;
    count += (id != best_id) & (score >= min_score) & (!is_allowed || is_allowed[id]);
  }
  return count;
}

FrameClasses FrameReader::FindClasses() {
  assert(ids_);
  const int32_t* ids = ids_;
  int32_t* indices = indices_;
  HWY_UNROLL(1)
  for (const int32_t id : std::span(ids, found_count_)) indices[id] = kNone;
  if (!filters_first_) FilterRow(min_score_ + log_sum_ + max_logit_);
  const int32_t best_id = GetBestClass();
  uint32_t count = is_float64_ ? ScoreFilteredClasses<double>(best_id) : ScoreFilteredClasses<float>(best_id);
  if (alphabet_.has_prob_scores()) ComputeLogs(scores_, count, log_probs_);
  const double best_log_prob = log_probs_[0];
  if (alphabet_.GetSecondBlank() != alphabet_.blank) count = MergeBlanks(count);
  HWY_UNROLL(1)
  for (uint32_t i = 0; i < count; ++i) indices[ids[i]] = static_cast<int32_t>(i);
  found_count_ = count;
  return {count, ids, scores_, log_probs_, indices, best_log_prob};
}

double FrameReader::GatherClassScores(std::span<const int32_t> ids, double* scores) const {
  assert(ids.size() % 2 == 0);
  const auto max_logit = hn::Set(kF64, max_logit_);
  const auto log_sum = hn::Set(kF64, log_sum_);
  auto max_scores = SplatConstant<kLogZero>();
  const auto gather = [&]<class T>(const T* row) {
    const hn::Rebind<T, Tag<double>> d;
    HWY_UNROLL(1)
    for (size_t i = 0; i < ids.size(); i += 2) {
      const auto values = hn::InterleaveLower(d, hn::Set(d, row[ids[i]]), hn::Set(d, row[ids[i + 1]]));
      Vec<double> doubles;
      if constexpr (sizeof(T) == sizeof(double)) {
        doubles = values;
      } else {
        doubles = hn::PromoteTo(kF64, values);
      }
      const auto pair = hn::Sub(hn::Sub(doubles, max_logit), log_sum);
      max_scores = hn::Max(max_scores, pair);
      hn::StoreU(pair, kF64, scores + i);
    }
  };
  if (is_float64_) {
    gather(static_cast<const double*>(row_));
  } else {
    gather(static_cast<const float*>(row_));
  }
  return hn::ReduceMax(kF64, max_scores);
}

}  // namespace tensorlane::ctc
