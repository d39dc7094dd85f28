#include "ops/detections/nms.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/scratch_vector.h"
#include "core/tiles.h"
#include "core/validation.h"
#include "ops/detections/kernels/scores.h"
#include "ops/detections/suppression.h"
#include "ops/detections/validation.h"
#include "primitives/reduction/row_kernels.h"
#include "primitives/selection/thresholds.h"
#include "primitives/selection/top_k_selector.h"

namespace tensorlane::detections {
namespace {

Status ValidateShapes(const Source& boxes, const Source& scores, const std::optional<Source>& classes) {
  const Dims& shape = boxes.shape();
  TL_REQUIRE((shape.size() == 2 && shape[1] == 4) || shape == Dims{0}, "boxes must have shape [K, 4], received {}",
             shape);
  const Dims expected_shape{shape[0]};
  TL_REQUIRE(scores.shape() == expected_shape, "scores must have shape {}, one per box, received {}", expected_shape,
             scores.shape());
  TL_REQUIRE(!classes || classes->shape() == expected_shape, "classes must have shape {}, one per box, received {}",
             expected_shape, classes->shape());
  return {};
}

constexpr double kNoCutoff = -std::numeric_limits<double>::infinity();

// Reads scores in float if that is exact, which halves the cost of scanning them.
class ScoreReader {
 public:
  ScoreReader(const Source& scores, size_t capacity)
      : is_float32_(scores.dtype() == DType::kFloat32 || scores.dtype() == DType::kFloat16),
        reader_(scores, is_float32_ ? DType::kFloat32 : DType::kFloat64, capacity) {}

  void ReadTile(size_t offset, size_t length) {
    tile_ = reader_.Read(offset, length);
    length_ = length;
  }

  [[gnu::always_inline]] double GetScore(size_t row) const {
    return is_float32_ ? static_cast<const float*>(tile_)[row] : static_cast<const double*>(tile_)[row];
  }

  // Lists the tile's rows whose score exceeds `threshold`, if there is one, and is not below `cutoff`, which is a
  // score.
  size_t FindRows(std::optional<double> threshold, double cutoff, int32_t* rows) const {
    return is_float32_ ? FindRowsIn<float>(threshold, cutoff, rows) : FindRowsIn<double>(threshold, cutoff, rows);
  }

 private:
  template <class S>
  size_t FindRowsIn(std::optional<double> threshold, double cutoff, int32_t* rows) const {
    const auto* scores = static_cast<const S*>(tile_);
    if (!threshold) return FindIndicesAtLeast(scores, length_, static_cast<S>(cutoff), rows);
    const double below_cutoff = cutoff == kNoCutoff ? cutoff : std::nextafter(cutoff, kNoCutoff);
    return FindRowsAbove<S>({scores, 1}, length_, RoundDownTo<S>(std::max(*threshold, below_cutoff)), rows);
  }

  bool is_float32_;
  TileReader reader_;
  const void* tile_ = nullptr;
  size_t length_ = 0;
};

template <class T>
class BoxSelector {
 public:
  BoxSelector(const Source& boxes, const Source& scores, const std::optional<Source>& classes, const NmsParams& params)
      : params_(params),
        box_count_(scores.count()),
        tile_length_(std::min(box_count_, kTileBytes / sizeof(Box<T>))),
        has_float_classes_(classes && IsFloat(classes->dtype())),
        box_reader_(boxes, 4 * tile_length_),
        score_reader_(scores, tile_length_),
        rows_(Allocate<int32_t>(tile_length_)) {
    if (classes) class_reader_.emplace(*classes, has_float_classes_ ? DType::kFloat64 : DType::kInt64, tile_length_);
  }

  // The best boxes decide the first detections. So if `maxDetections` is small, this tries a few times as many boxes,
  // and more if they give too few.
  std::span<int32_t> SelectBoxes() {
    const auto max_count = static_cast<size_t>(params_.max_detections);
    for (uint64_t target_count = 4 * uint64_t{max_count} + 1;;) {
      const double cutoff = EstimateCutoff(target_count);
      const auto candidates = GatherCandidates(cutoff, cutoff == kNoCutoff ? box_count_ : 2 * target_count);
      const auto kept = SuppressOverlaps<T>(candidates, {params_.iou_threshold, max_count, !class_reader_});
      if (cutoff == kNoCutoff || kept.size() == max_count) {
        for (int32_t& index : kept) index = candidates[index].index;
        return kept;
      }
      target_count = 8 * std::max<uint64_t>(target_count, candidates.size());
    }
  }

 private:
  // A score that about `target_count` boxes reach, from a sample. kNoCutoff unless a failed attempt would cost little.
  double EstimateCutoff(uint64_t target_count) {
    if (target_count > box_count_ / 16) return kNoCutoff;
    const ScratchScope scope;
    const size_t step = static_cast<size_t>(target_count) / 32 + 7;
    TopKSelector selector(static_cast<size_t>(target_count) / step + 4);
    size_t index = 0;
    ForEachTile(box_count_, tile_length_, [&](size_t offset, size_t length) {
      score_reader_.ReadTile(offset, length);
      for (; index < offset + length; index += step) selector.Push(score_reader_.GetScore(index - offset), 0);
    });
    const double cutoff = selector.GetSortedEntries().back().score();
    return cutoff > params_.score_threshold.value_or(kNoCutoff) ? cutoff : kNoCutoff;
  }

  std::span<const Candidate<T>> GatherCandidates(double cutoff, uint64_t expected_count) {
    // Reserved at once up to a limit, since growth copies the candidates.
    ScratchVector<Candidate<T>> candidates;
    candidates.reserve(std::min<uint64_t>(expected_count, kTileBytes));
    ForEachTile(box_count_, tile_length_, [&](size_t offset, size_t length) {
      score_reader_.ReadTile(offset, length);
      const size_t count = score_reader_.FindRows(params_.score_threshold, cutoff, rows_);
      if (count == 0) return;
      const T* corners = box_reader_.Read(4 * offset, 4 * length);
      const auto* labels = class_reader_ ? static_cast<const int64_t*>(class_reader_->Read(offset, length)) : nullptr;
      candidates.resize(candidates.size() + count);
      Candidate<T>* candidate = candidates.end() - count;
      for (const int32_t row : std::span(rows_, count)) {
        int64_t label = labels ? labels[row] : 0;
        // A float class's label is its bit pattern, with -0 replaced by 0.
        if (has_float_classes_ && std::bit_cast<double>(label) == 0) label = 0;
        std::memcpy(&candidate->box, corners + 4 * row, sizeof(Box<T>));
        candidate->score = score_reader_.GetScore(row);
        candidate->label = label;
        candidate++->index = static_cast<int32_t>(offset) + row;
      }
    });
    return {candidates.begin(), candidates.size()};
  }

  const NmsParams& params_;
  size_t box_count_;
  size_t tile_length_;
  bool has_float_classes_;
  Reader<T> box_reader_;
  ScoreReader score_reader_;
  std::optional<TileReader> class_reader_;
  int32_t* rows_;
};

}  // namespace

Status Nms(const Source& boxes, const Source& scores, const std::optional<Source>& classes, const NmsParams& params,
           Sink indices) {
  TL_TRY(ValidateShapes(boxes, scores, classes));
  TL_TRY(ValidateIouThreshold(params.iou_threshold));
  TL_TRY(ValidateScoreThreshold(params.score_threshold.value_or(0)));
  TL_TRY(RequireAtLeast("maxDetections", params.max_detections, 0));
  const bool uses_float32 = boxes.dtype() == DType::kFloat32 || boxes.dtype() == DType::kFloat16;
  const auto kept = uses_float32 ? BoxSelector<float>(boxes, scores, classes, params).SelectBoxes()
                                 : BoxSelector<double>(boxes, scores, classes, params).SelectBoxes();
  TL_TRY(indices.Open(DType::kInt32, {std::ssize(kept)}));
  indices.Write(0, kept.size(), kept.data());
  return {};
}

}  // namespace tensorlane::detections
