#include "ops/detections/decode_detr.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/tiles.h"
#include "ops/detections/kernels/scores.h"
#include "ops/detections/logits.h"
#include "ops/detections/validation.h"
#include "primitives/reduction/row_kernels.h"
#include "primitives/selection/thresholds.h"
#include "primitives/selection/top_k_selector.h"

namespace tensorlane::detections {
namespace {

// Both functions push indices into the flattened [Q, C] logits. This one pushes each query's best class, with its
// score.
template <class T>
void SelectBySoftmax(const Source& logits, double min_logit, TopKSelector& selector) {
  const size_t class_count = logits.shape().back();
  const size_t tile_length = std::max<size_t>(kTileBytes / sizeof(T) / class_count, 1) * class_count;
  const Reader<T> reader(logits, std::min(tile_length, logits.count()));
  auto* queries = Allocate<int32_t>(tile_length / class_count);
  ForEachTile(logits.count(), tile_length, [&](size_t offset, size_t length) {
    const T* tile = reader.Read(offset, length);
    // A score is at most the sigmoid of its logit minus the last, which rules out most queries without an exponential.
    const size_t count = FindObjectQueries(tile, length / class_count, class_count, static_cast<T>(min_logit), queries);
    for (const int32_t query : std::span(queries, count)) {
      const size_t row_offset = query * class_count;
      const T* row = tile + row_offset;
      const T no_object_logit = row[class_count - 1];
      int32_t best_class = 0;
      T best_logit = 0;
      ArgMaxRows(row, 1, class_count - 1, &best_class, &best_logit);
      const double difference = static_cast<double>(best_logit) - no_object_logit;
      if (!(difference >= min_logit)) continue;
      const double numerator = difference >= 0 ? 1 : Exp(difference);
      const double score = numerator / SumExp(row, class_count, std::max(best_logit, no_object_logit));
      if (!std::isnan(score)) selector.Push(score, static_cast<int32_t>(offset + row_offset) + best_class);
    }
  });
}

// Pushes logits, whose order is that of their sigmoids even where those round to 1.
template <class T>
void SelectBySigmoid(const Source& logits, double min_logit, TopKSelector& selector) {
  const size_t tile_length = std::min(logits.count(), kTileBytes / sizeof(T));
  // The selector's threshold is refreshed after each block.
  constexpr size_t kBlockLength = kTileBytes / 32;
  const Reader<T> reader(logits, tile_length);
  auto* indices = Allocate<int32_t>(kBlockLength);
  ForEachTile(logits.count(), tile_length, [&](size_t tile_offset, size_t length) {
    const T* tile = reader.Read(tile_offset, length);
    ForEachTile(length, kBlockLength, [&](size_t offset, size_t block_length) {
      const T threshold = RoundDownTo<T>(std::max(min_logit, selector.GetScoreThreshold()));
      const size_t count = FindIndicesAtLeast(tile + offset, block_length, threshold, indices);
      for (const int32_t index : std::span(indices, count)) {
        const T logit = tile[offset + index];
        if (!std::isnan(logit)) selector.Push(logit, static_cast<int32_t>(tile_offset + offset) + index);
      }
    });
  });
}

}  // namespace

Status DecodeDetr(const Source& logits, const Source& boxes, const DetrParams& params, const DetectionSinks& sinks) {
  assert(IsFloat(logits.dtype()) && IsFloat(boxes.dtype()));
  const Dims& shape = logits.shape();
  const bool is_softmax = params.activation == DetrActivation::kSoftmax;
  TL_REQUIRE(shape.size() == 3 && shape[0] == 1 && shape[2] >= (is_softmax ? 2 : 1),
             "logits must have shape [1, Q, C] with {}, received {}",
             is_softmax ? "C >= 2, since the last class of \"softmax\" is no object" : "C >= 1", shape);
  const Dims box_shape{1, shape[1], 4};
  TL_REQUIRE(boxes.shape() == box_shape, "boxes must have shape {}, one per query, received {}", box_shape,
             boxes.shape());
  TL_TRY(ValidateScoreThreshold(params.score_threshold));

  const DType dtype = GetResultDType(logits.dtype());
  const auto select = dtype == DType::kFloat64 ? (is_softmax ? SelectBySoftmax<double> : SelectBySigmoid<double>)
                                               : (is_softmax ? SelectBySoftmax<float> : SelectBySigmoid<float>);
  TopKSelector selector(shape[1]);
  if (logits.count() > 0) select(logits, ComputeMinLogit(params.score_threshold), selector);
  const auto selected = selector.GetSortedEntries();

  const auto class_count = static_cast<int32_t>(shape[2]);
  const double width = params.transform.x.tensor_size;
  const double height = params.transform.y.tensor_size;
  const double* fractions = selected.empty() ? nullptr : ReadAll<double>(boxes);
  DetectionList detections(selected.size());
  for (const ScoredIndex& entry : selected) {
    const double score = is_softmax ? entry.score() : ComputeSigmoid(entry.score());
    if (!ExceedsThreshold(score, dtype, params.score_threshold)) break;
    const int32_t query = entry.index / class_count;
    const double* box = fractions + 4 * query;
    detections.Append(ConvertCenterToCorners(box[0] * width, box[1] * height, box[2] * width, box[3] * height), score,
                      entry.index % class_count, query);
  }
  return detections.Write(params.transform, dtype, sinks);
}

}  // namespace tensorlane::detections
