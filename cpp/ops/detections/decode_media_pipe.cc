#include "ops/detections/decode_media_pipe.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "core/copy.h"
#include "core/scratch_vector.h"
#include "core/tiles.h"
#include "ops/detections/kernels/points.h"
#include "ops/detections/logits.h"
#include "ops/detections/results.h"
#include "ops/detections/sparse_row_reader.h"
#include "ops/detections/suppressor.h"
#include "ops/detections/validation.h"
#include "primitives/reduction/row_kernels.h"
#include "primitives/selection/thresholds.h"
#include "primitives/selection/top_k_selector.h"

namespace tensorlane::detections {
namespace {

// The anchors of one run of equal strides.
struct AnchorGrid {
  uint32_t column_count;
  uint32_t row_count;
  uint32_t anchors_per_cell;
  uint32_t first_anchor;
};

struct AnchorPlan {
  AnchorGrid grids[Dims::kCapacity];
  size_t grid_count;
};

Expected<AnchorPlan> PlanAnchors(const Dims& strides, const Transform& transform, int64_t anchor_count) {
  TL_REQUIRE(strides.size() > 0 && std::ranges::min(strides) >= 1,
             "strides must have one or more entries, each at least 1, received {}", strides);
  AnchorPlan plan;
  plan.grid_count = 0;
  // A double cannot overflow, and is exact wherever it can equal `anchor_count`.
  double expected_count = 0;
  for (int i = 0; i < strides.size(); ++i) {
    if (i == 0 || strides[i] != strides[i - 1]) {
      plan.grids[plan.grid_count++] = {static_cast<uint32_t>(CeilDiv<int64_t>(transform.x.tensor_size, strides[i])),
                                       static_cast<uint32_t>(CeilDiv<int64_t>(transform.y.tensor_size, strides[i])), 0,
                                       static_cast<uint32_t>(std::min<double>(expected_count, kMaxElements))};
    }
    AnchorGrid& grid = plan.grids[plan.grid_count - 1];
    grid.anchors_per_cell += 2;
    expected_count += 2.0 * grid.column_count * grid.row_count;
  }
  TL_REQUIRE(expected_count == static_cast<double>(anchor_count),
             "regressions must have {} anchors for strides {}, tensorWidth {} and tensorHeight {}, received {}",
             expected_count, strides, transform.x.tensor_size, transform.y.tensor_size, anchor_count);
  return plan;
}

// The center of an anchor, in tensor coordinates.
[[gnu::always_inline]] inline std::array<double, 2> ComputeAnchorCenter(const AnchorPlan& plan,
                                                                        const Transform& transform, uint32_t anchor) {
  const AnchorGrid* grid = plan.grids + plan.grid_count - 1;
  while (grid->first_anchor > anchor) --grid;
  const uint32_t cell = (anchor - grid->first_anchor) / grid->anchors_per_cell;
  const uint32_t row = cell / grid->column_count;
  return {(cell - row * grid->column_count + 0.5) * transform.x.tensor_size / grid->column_count,
          (row + 0.5) * transform.y.tensor_size / grid->row_count};
}

// Pushes each candidate's logit to `selector`, with its index in `candidates`: rows of its score and its points.
template <class T>
void FindCandidates(const Source& regressions, const Source& logits, const AnchorPlan& plan,
                    const MediaPipeParams& params, ScratchVector<double>& candidates, TopKSelector& selector) {
  const size_t row_length = regressions.shape().back();
  const size_t tile_length = std::min(logits.count(), kTileBytes / sizeof(T));
  const Reader<T> logit_reader(logits, tile_length);
  SparseRowReader<T> row_reader(regressions);
  auto* anchors = Allocate<int32_t>(tile_length);
  auto* scores = Allocate<double>(tile_length + 1);
  const T min_logit = RoundDownTo<T>(ComputeMinLogit(params.score_threshold));
  int32_t candidate_count = 0;
  ForEachTile(logits.count(), tile_length, [&](size_t offset, size_t length) {
    const T* tile = logit_reader.Read(offset, length);
    const size_t count = FindIndicesAtLeast(tile, length, min_logit, anchors);
    for (size_t i = 0; i < count; ++i) {
      scores[i] = tile[anchors[i]];
      anchors[i] += static_cast<int32_t>(offset);
    }
    ComputeSigmoids(scores, count, scores);
    candidates.resize((candidate_count + count) * (1 + row_length));
    for (size_t i = 0; i < count; ++i) {
      if (!ExceedsThreshold(scores[i], GetResultDType(regressions.dtype()), params.score_threshold)) continue;
      double* candidate = &candidates[candidate_count * (1 + row_length)];
      candidate[0] = scores[i];
      const auto [x, y] = ComputeAnchorCenter(plan, params.transform, anchors[i]);
      DecodePoints(row_reader.Read({anchors + i, count - i}), row_length, x, y, candidate + 1);
      selector.Push(tile[anchors[i] - offset], candidate_count++);
    }
  });
}

// Each candidate joins the best earlier cluster whose first box it overlaps, or starts one. That equals letting the
// best remaining candidate absorb the others, and needs one pass.
Status WriteClusters(const double* candidates, std::span<const ScoredIndex> order, size_t row_length,
                     const MediaPipeParams& params, DType dtype, const MediaPipeSinks& sinks) {
  // Keeps the mean defined where every score of a cluster is 0.
  constexpr double kMinWeight = 1e-200;
  const size_t keypoint_length = row_length - 4;
  const auto get_candidate = [&](size_t rank) { return candidates + order[rank].index * (1 + row_length); };
  // Each rank's suppressor, which the second loop replaces with its cluster.
  auto* clusters = Allocate<int32_t>(order.size());
  Suppressor<double> suppressor(params.iou_threshold);
  for (int32_t rank = 0; rank < std::ssize(order); ++rank) {
    const double* box = get_candidate(rank) + 1;
    clusters[rank] = suppressor.Add({box[0], box[1], box[2], box[3]}, rank);
  }
  suppressor.ResolveDeferred(Suppressor<double>::Choice::kLowestRank, clusters);

  // By cluster: its total weight, and the weighted sums of its points.
  auto* totals = Allocate<double>(uint64_t{order.size()} * (1 + row_length));
  auto* scores = Allocate<double>(order.size());
  int32_t count = 0;
  for (int32_t rank = 0; rank < std::ssize(order); ++rank) {
    const double* candidate = get_candidate(rank);
    const int32_t cluster = clusters[rank] == rank ? count : clusters[clusters[rank]];
    clusters[rank] = cluster;
    double* total = totals + cluster * (1 + row_length);
    if (cluster == count) {
      constexpr double kZero = 0;
      FillElements(total, 1 + row_length, &kZero, sizeof(kZero));
      scores[count++] = candidate[0];
    }
    const double weight = std::max(candidate[0], kMinWeight);
    total[0] += weight;
    AccumulatePoints(candidate + 1, row_length / 2, weight, total + 1);
  }
  auto* corners = Allocate<double>(uint64_t{row_length} * count);
  double* keypoints = corners + 4 * count;
  for (int32_t cluster = 0; cluster < count; ++cluster) {
    const double* total = totals + cluster * (1 + row_length);
    MapPointsToImage(params.transform, total + 1, 2, total[0], corners + 4 * cluster);
    MapPointsToImage(params.transform, total + 5, keypoint_length / 2, total[0], keypoints + cluster * keypoint_length);
  }
  TL_TRY(WriteResult(sinks.boxes, dtype, {count, 4}, corners));
  TL_TRY(WriteResult(sinks.scores, dtype, {count}, scores));
  return WriteResult(sinks.keypoints, dtype, {count, static_cast<int64_t>(keypoint_length / 2), 2}, keypoints);
}

}  // namespace

Status DecodeMediaPipe(const Source& regressions, const Source& logits, const Dims& strides,
                       const MediaPipeParams& params, const MediaPipeSinks& sinks) {
  assert(IsFloat(regressions.dtype()) && IsFloat(logits.dtype()));
  const Dims& shape = regressions.shape();
  TL_REQUIRE(shape.size() == 3 && shape[0] == 1 && shape[2] >= 4 && shape[2] % 2 == 0,
             "regressions must have shape [1, A, 4 + 2P], received {}", shape);
  const Dims logit_shape{1, shape[1], 1};
  TL_REQUIRE(logits.shape() == logit_shape, "logits must have shape {}, one per anchor, received {}", logit_shape,
             logits.shape());
  TL_TRY(ValidateScoreThreshold(params.score_threshold));
  TL_TRY(ValidateIouThreshold(params.iou_threshold));
  TL_ASSIGN_OR_RETURN(plan, PlanAnchors(strides, params.transform, shape[1]));

  ScratchVector<double> candidates;
  TopKSelector selector(shape[1]);
  const bool has_float64 = regressions.dtype() == DType::kFloat64 || logits.dtype() == DType::kFloat64;
  (has_float64 ? FindCandidates<double> : FindCandidates<float>)(regressions, logits, plan, params, candidates,
                                                                 selector);
  return WriteClusters(candidates.begin(), selector.GetSortedEntries(), shape[2], params,
                       GetResultDType(regressions.dtype()), sinks);
}

}  // namespace tensorlane::detections
