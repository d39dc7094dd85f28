#include "ops/detections/decode_yolo.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>

#include "core/copy.h"
#include "core/scratch_vector.h"
#include "core/validation.h"
#include "ops/detections/kernels/scores.h"
#include "ops/detections/sparse_row_reader.h"
#include "ops/detections/suppression.h"
#include "ops/detections/validation.h"
#include "primitives/reduction/row_kernels.h"
#include "primitives/selection/thresholds.h"

namespace tensorlane::detections {
namespace {

// An anchor's channels start with its box. Next come the class scores in v8; the objectness and the class scores in v5;
// and the score and the class in end2end. The extra channels are last.
constexpr size_t kBoxChannelCount = 4;
constexpr size_t kConfidenceChannel = 4;
// Boxes whose corners are all within this distance of the origin are taken to be fractions, not pixels.
constexpr double kMaxNormalizedCoordinate = 2;

struct YoloPlan {
  size_t anchor_count;
  size_t channel_count;
  size_t class_count;
  size_t extra_count;
};

Expected<YoloPlan> PlanYolo(const Dims& shape, const YoloParams& params) {
  constexpr const char* kExpectedShapes[] = {"[1, 4 + C + E, A] for format \"v8\", with C >= 1",
                                             "[1, A, 5 + C + E] for format \"v5\", with C >= 1",
                                             "[1, A, 6 + E] for format \"end2end\""};
  const bool is_v8 = params.format == YoloFormat::kV8;
  const int channel_axis = is_v8 ? 1 : 2;
  const int64_t first_class_channel = is_v8 ? 4 : 5;
  TL_REQUIRE(shape.size() == 3 && shape[0] == 1 && shape[channel_axis] > first_class_channel,
             "output must have shape {}, received {}", kExpectedShapes[std::to_underlying(params.format)], shape);
  TL_TRY(ValidateIouThreshold(params.iou_threshold));
  TL_TRY(ValidateScoreThreshold(params.score_threshold));
  TL_TRY(RequireAtLeast("maxDetections", params.max_detections, 0));
  TL_TRY(RequireAtLeast("classCount", params.class_count.value_or(1), 1));
  const int64_t max_class_count = shape[channel_axis] - first_class_channel;
  const int64_t class_count = params.format == YoloFormat::kEndToEnd ? 1 : params.class_count.value_or(max_class_count);
  TL_REQUIRE(class_count <= max_class_count, "classCount must be at most {} for an output of shape {}, received {}",
             max_class_count, shape, class_count);
  return YoloPlan{static_cast<size_t>(shape[3 - channel_axis]), static_cast<size_t>(shape[channel_axis]),
                  static_cast<size_t>(class_count), static_cast<size_t>(max_class_count - class_count)};
}

[[gnu::always_inline]] inline Status ValidateScore(double score, size_t anchor) {
  TL_REQUIRE(!(score > 1),
             "output must have scores of at most 1, received {} at anchor {}. Set classCount for a segmentation, pose "
             "or oriented-box model, and check format: \"v8\" is [1, 4 + C, A], \"v5\" is [1, A, 5 + C] and "
             "\"end2end\" is [1, A, 6]",
             score, anchor);
  return {};
}

// Finds the anchors whose score exceeds the threshold.
template <class T>
class CandidateFinder {
 public:
  CandidateFinder(const Source& output, const YoloPlan& plan, const YoloParams& params)
      : output_(output),
        plan_(plan),
        params_(params),
        scan_threshold_(RoundDownTo<T>(std::min(params.score_threshold, 1.0))) {}

  Status FindCandidates() {
    if (plan_.anchor_count == 0) return {};
    return params_.format == YoloFormat::kV8 ? ScanChannelsFirst() : ScanChannelsLast();
  }

  std::span<const Candidate<T>> candidates() const { return {candidates_.begin(), candidates_end_}; }

 private:
  // Reads a few whole rows of class scores at a time, so that memory is accessed in order.
  Status ScanChannelsFirst() {
    const size_t stride = plan_.anchor_count;
    const size_t tile_width = std::min(stride, kTileBytes / sizeof(T));
    const size_t tile_height = std::max(kBoxChannelCount, kTileBytes / sizeof(T) / tile_width);
    const MatrixReader<T> reader(output_, tile_height * tile_width);
    const MatrixReader<T> score_reader(output_, tile_width);
    const size_t capacity = RoundUp(tile_width, kAnchorBlockSize);
    auto* best_scores = Allocate<T>(capacity);
    auto* best_classes = Allocate<int32_t>(capacity);
    auto* columns = Allocate<int32_t>(capacity);
    for (size_t offset = 0; offset < stride; offset += tile_width) {
      const size_t width = std::min(tile_width, stride - offset);
      const T* scores = best_scores;
      if (plan_.class_count == 1) {
        scores = score_reader.Read({kBoxChannelCount * stride + offset, 1, width, stride}).data;
      } else {
        const T lowest_score = -std::numeric_limits<T>::infinity();
        const int32_t lowest_class = 0;
        FillElements(best_scores, capacity, &lowest_score, sizeof(T));
        FillElements(best_classes, capacity, &lowest_class, sizeof(int32_t));
        for (size_t first_class = 0; first_class < plan_.class_count; first_class += tile_height) {
          const size_t height = std::min(tile_height, plan_.class_count - first_class);
          const auto tile = reader.Read({(kBoxChannelCount + first_class) * stride + offset, height, width, stride});
          UpdateBestClasses(tile, height, width, first_class, scan_threshold_, best_classes, best_scores);
        }
      }
      const size_t count = FindRowsAbove<T>({scores, 1}, width, scan_threshold_, columns);
      if (count == 0) continue;
      ReserveCandidates(count);
      const auto boxes = reader.Read({offset, kBoxChannelCount, width, stride});
      for (const int32_t column : std::span(columns, count)) {
        TL_TRY(ValidateScore(scores[column], offset + column));
        const int32_t class_index = plan_.class_count == 1 ? 0 : best_classes[column];
        Append(boxes.data + column, boxes.stride, scores[column], class_index, offset + column);
      }
    }
    return {};
  }

  // Reads the confidence column first, and then only the rows whose confidence exceeds the threshold. Reading every row
  // is cheaper where rows are short, or where the previous tile had many candidates.
  Status ScanChannelsLast() {
    constexpr size_t kTileLength = kTileBytes / sizeof(T);
    constexpr size_t kMaxShortRowBytes = 64;
    const size_t stride = plan_.channel_count;
    const MatrixReader<T> reader(output_, std::max(kTileLength, stride));
    SparseRowReader<T> row_reader(output_);
    auto* rows = Allocate<int32_t>(kTileLength / 4);
    const bool always_reads_rows = reader.IsInPlace() || stride <= kMaxShortRowBytes / sizeof(T);
    bool reads_rows = always_reads_rows;
    for (size_t offset = 0, height = 0; offset < plan_.anchor_count; offset += height) {
      height = std::min(plan_.anchor_count - offset, std::max<size_t>(kTileLength / (reads_rows ? stride : 8), 1));
      const auto tile = reader.Read(reads_rows ? MatrixTile{offset * stride, height, stride, stride}
                                               : MatrixTile{offset * stride + kConfidenceChannel, height, 1, stride});
      const size_t count = FindRowsAbove<T>({tile.data + (reads_rows ? kConfidenceChannel : 0), tile.stride}, height,
                                            scan_threshold_, rows);
      ReserveCandidates(count);
      for (int32_t& row : std::span(rows, count)) row += static_cast<int32_t>(offset);
      for (size_t i = 0; i < count; ++i) {
        TL_TRY(DecodeRow(reads_rows ? tile.GetRow(rows[i] - offset) : row_reader.Read({rows + i, count - i}), rows[i]));
      }
      reads_rows = always_reads_rows || count * (kRunOverheadBytes / sizeof(T)) > height * stride;
    }
    return {};
  }

  Status DecodeRow(const T* row, size_t anchor) {
    T score = row[kConfidenceChannel];
    const T* class_channels = row + kConfidenceChannel + 1;
    TL_TRY(ValidateScore(score, anchor));
    int32_t class_index = 0;
    if (params_.format == YoloFormat::kV5) {
      T class_score = *class_channels;
      if (plan_.class_count > 1) ArgMaxRows(class_channels, 1, plan_.class_count, &class_index, &class_score);
      TL_TRY(ValidateScore(class_score, anchor));
      score *= class_score;
    } else {
      // Rounded, since the class of a quantized model is not an exact integer.
      const double rounded_class = std::floor(*class_channels + 0.5);
      TL_REQUIRE(rounded_class >= 0 && rounded_class <= INT32_MAX,
                 "output must have a class index in channel 5 for format \"end2end\", received {} at anchor {}",
                 *class_channels, anchor);
      class_index = static_cast<int32_t>(rounded_class);
    }
    if (score > scan_threshold_) Append(row, 1, score, class_index, anchor);
    return {};
  }

  // Reserves capacity for `count` calls of Append.
  void ReserveCandidates(size_t count) {
    const size_t size = candidates_end_ - candidates_.begin();
    candidates_.resize(size);
    candidates_.resize(size + count);
    candidates_end_ = candidates_.begin() + size;
  }

  [[gnu::always_inline]] void Append(const T* channels, size_t stride, T score, int32_t class_index, size_t anchor) {
    Box<T> box{channels[0], channels[stride], channels[2 * stride], channels[3 * stride]};
    if (params_.normalized && params_.transform) {
      const auto width = static_cast<T>(params_.transform->x.tensor_size);
      const auto height = static_cast<T>(params_.transform->y.tensor_size);
      box = {box[0] * width, box[1] * height, box[2] * width, box[3] * height};
    }
    if (params_.format != YoloFormat::kEndToEnd) box = ConvertCenterToCorners(box[0], box[1], box[2], box[3]);
    *candidates_end_++ = {box, score, class_index, static_cast<int32_t>(anchor)};
  }

  const Source& output_;
  const YoloPlan& plan_;
  const YoloParams& params_;
  T scan_threshold_;  // at most 1, so that an invalid score is found whatever the caller's threshold
  ScratchVector<Candidate<T>> candidates_;
  Candidate<T>* candidates_end_ = nullptr;
};

template <class T>
bool HasNormalizedBoxes(std::span<const Candidate<T>> candidates) {
  for (const Candidate<T>& candidate : candidates) {
    for (const T coordinate : candidate.box) {
      if (!(std::abs(coordinate) <= kMaxNormalizedCoordinate)) return false;
    }
  }
  return !candidates.empty();
}

Status WriteExtras(const Source& output, const YoloPlan& plan, YoloFormat format, std::span<const int32_t> anchors,
                   Sink extras) {
  const size_t first_channel = plan.channel_count - plan.extra_count;
  const size_t row_bytes = plan.extra_count * GetElementSize(output.dtype());
  auto* values = Allocate<uint8_t>(uint64_t{anchors.size()} * row_bytes);
  for (size_t i = 0; i < anchors.size() && row_bytes > 0; ++i) {
    uint8_t* row = values + i * row_bytes;
    if (format == YoloFormat::kV8) {
      output.Copy(first_channel * plan.anchor_count + anchors[i], 1, row, plan.extra_count, plan.anchor_count);
    } else {
      output.Copy(anchors[i] * plan.channel_count + first_channel, plan.extra_count, row);
    }
  }
  return WriteResult(extras, GetResultDType(output.dtype()),
                     {std::ssize(anchors), static_cast<int64_t>(plan.extra_count)}, values, output.dtype());
}

// Returns the anchors of the detections.
template <class T>
Expected<std::span<const int32_t>> WriteDetections(const Source& output, const YoloPlan& plan, const YoloParams& params,
                                                   const DetectionSinks& sinks) {
  CandidateFinder<T> finder(output, plan, params);
  TL_TRY(finder.FindCandidates());
  const auto candidates = finder.candidates();
  TL_REQUIRE(!params.transform || params.normalized || !HasNormalizedBoxes(candidates),
             "output must have boxes in tensor pixels, received {} candidates whose corners are all from -2 to 2. Set "
             "normalized: true if they are fractions of the tensor size",
             candidates.size());

  SuppressionOptions options{params.iou_threshold, static_cast<size_t>(params.max_detections), params.agnostic};
  if (params.format == YoloFormat::kEndToEnd) options.iou_threshold.reset();
  const auto kept = SuppressOverlaps(candidates, options);
  DetectionList detections(kept.size());
  for (int32_t& index : kept) {
    const auto& [box, score, label, anchor] = candidates[index];
    detections.Append({box[0], box[1], box[2], box[3]}, score, static_cast<int32_t>(label), anchor);
    index = anchor;
  }
  constexpr AxisTransform kIdentity{1, 0, 0, 0};
  TL_TRY(detections.Write(params.transform.value_or(Transform{kIdentity, kIdentity}), GetDType<T>(), sinks));
  return kept;
}

}  // namespace

Status DecodeYolo(const Source& output, const YoloParams& params, const DetectionSinks& detections, Sink extras) {
  assert(IsFloat(output.dtype()) && (params.transform || !params.normalized));
  TL_ASSIGN_OR_RETURN(plan, PlanYolo(output.shape(), params));
  const auto write_detections = output.dtype() == DType::kFloat64 ? WriteDetections<double> : WriteDetections<float>;
  TL_ASSIGN_OR_RETURN(anchors, write_detections(output, plan, params, detections));
  return WriteExtras(output, plan, params.format, anchors, extras);
}

}  // namespace tensorlane::detections
