#include "ops/scores/sample_logits.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <span>

#include "core/tiles.h"
#include "core/validation.h"
#include "core/zeros.h"
#include "ops/scores/kernels/sampling.h"
#include "ops/scores/kernels/top_k.h"
#include "ops/scores/line_selector.h"
#include "ops/scores/nucleus.h"
#include "primitives/reduction/row_kernels.h"
#include "primitives/reduction/row_selection.h"
#include "primitives/selection/thresholds.h"
#include "simd/exp_log.h"
#include "simd/reduce.h"

namespace tensorlane::scores {
namespace {

struct Sample {
  double token;
  double probability;
};

// The tokens that can still be drawn, in order of id.
template <class T>
struct Candidates {
  size_t count;
  const T* logits;
  const int32_t* ids = nullptr;  // null while every token is a candidate
  const T* weights = nullptr;    // null until they are computed

  // `indices` is increasing, and is overwritten.
  void Keep(std::span<int32_t> indices) {
    const auto gather = [&](const T* values) {
      T* gathered = Allocate<T>(indices.size());
      for (size_t i = 0; i < indices.size(); ++i) gathered[i] = values[indices[i]];
      return gathered;
    };
    logits = gather(logits);
    if (weights) weights = gather(weights);
    if (ids) std::ranges::transform(indices, indices.begin(), [&](int32_t index) { return ids[index]; });
    ids = indices.data();
    count = indices.size();
  }

  // `values` is `logits` or `weights`.
  std::span<int32_t> FindAtLeast(const T* values, T threshold) const {
    auto* indices = Allocate<int32_t>(count);
    return {indices, FindIndicesAtLeast(values, count, threshold, indices)};
  }
};

Status ValidateOptions(const SamplingOptions& options) {
  TL_REQUIRE(options.temperature >= 0 && std::isfinite(options.temperature),
             "temperature must be finite and at least 0, received {}", options.temperature);
  TL_TRY(RequireAtLeast("topK", options.top_k, 1));
  TL_REQUIRE(options.top_p >= 0 && options.top_p <= 1, "topP must be from 0 to 1, received {}", options.top_p);
  TL_REQUIRE(options.min_p >= 0 && options.min_p <= 1, "minP must be from 0 to 1, received {}", options.min_p);
  TL_REQUIRE(options.repetition_penalty > 0 && std::isfinite(options.repetition_penalty),
             "repetitionPenalty must be positive and finite, received {}", options.repetition_penalty);
  TL_REQUIRE(options.random >= 0 && options.random < 1, "random must be at least 0 and below 1, received {}",
             options.random);
  return {};
}

Expected<std::span<const double>> ReadTokenIds(const char* name, const std::optional<Source>& source,
                                               size_t vocabulary_size) {
  if (!source || source->count() == 0) return {};
  const std::span ids(ReadAll<double>(*source), source->count());
  for (size_t i = 0; i < ids.size(); ++i) {
    TL_REQUIRE(ids[i] >= 0 && ids[i] < static_cast<double>(vocabulary_size),
               "{}[{}] must be a token id from 0 to {}, received {}", name, i, vocabulary_size - 1, ids[i]);
  }
  return ids;
}

// The last step of `source`, after the repetition penalty and suppression.
template <class T>
const T* ReadAdjustedLogits(const Source& source, std::span<const double> history, std::span<const double> suppress,
                            double repetition_penalty) {
  const size_t vocabulary_size = source.shape().back();
  const size_t offset = source.count() - vocabulary_size;
  if (repetition_penalty == 1) history = {};
  const T* stored = Reader<T>(source, vocabulary_size).Read(offset, vocabulary_size);
  if (history.empty() && suppress.empty()) return stored;

  // Unless `stored` is the input itself, it is a copy in scratch.
  T* logits = const_cast<T*>(stored);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  if (stored == source.GetDirectPointer(offset)) {
    logits = Allocate<T>(vocabulary_size);
    source.Copy(offset, vocabulary_size, logits);
  }
  // Gathering before scattering penalizes a repeated id once.
  T* penalized = Allocate<T>(history.size());
  const auto penalty = static_cast<T>(
      std::clamp<double>(repetition_penalty, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  for (size_t i = 0; i < history.size(); ++i) {
    const T logit = logits[static_cast<size_t>(history[i])];
    penalized[i] = logit > 0 ? logit / penalty : logit * penalty;
  }
  for (size_t i = 0; i < history.size(); ++i) logits[static_cast<size_t>(history[i])] = penalized[i];
  for (const double id : suppress) {
    if (T& logit = logits[static_cast<size_t>(id)]; !std::isnan(logit)) logit = kLowest<T>;
  }
  return logits;
}

// Sorts up to kMaxRankSortCount indices in increasing order.
std::span<int32_t> SortIndices(std::span<int32_t> indices) {
  auto* keys = Allocate<double>(indices.size());
  std::ranges::transform(indices, keys, [](int32_t index) { return -index; });
  RankSort(keys, indices.size(), indices.data());
  for (int32_t& index : indices) index = static_cast<int32_t>(-keys[index]);
  return indices;
}

// Keeps the k best logits, their ties, and any NaN.
template <class T>
void ApplyTopK(size_t k, Candidates<T>& candidates) {
  // One more than k, to detect a tie at the boundary.
  T* values = Allocate<T>(k + 1);
  auto* indices = Allocate<int32_t>(k + 1);
  {
    const ScratchScope scope;
    const ReductionTiling tiling({static_cast<int64_t>(candidates.count)}, 0, GetDType<T>(),
                                 ReductionTiling::AccessPattern::kRows);
    const LineSelector selector(tiling, k + 1, NanRank::kHighest);
    ForEachTile(candidates.count, tiling.chunk_length, [&](size_t offset, size_t length) {
      selector.Select(candidates.logits + offset, 1, offset, length, values, indices);
    });
  }
  const bool is_sorting_cheaper = k <= kMaxRankSortCount && k * k < candidates.count;
  if (is_sorting_cheaper && values[k - 1] > values[k]) return candidates.Keep(SortIndices({indices, k}));
  candidates.Keep(candidates.FindAtLeast(candidates.logits, std::max(std::numeric_limits<T>::lowest(), values[k - 1])));
}

template <class T>
void ApplyTopP(double top_p, double total_weight, Candidates<T>& candidates) {
  // The weights below this add up to less than the weight that top-p discards.
  const double min_weight = std::min(kExpScale, (1 - top_p) * total_weight / static_cast<double>(candidates.count));
  candidates.Keep(candidates.FindAtLeast(candidates.weights, RoundDownTo<T>(min_weight)));

  auto [min_logit, tie_count] =
      FindNucleus<T>({candidates.logits, candidates.count}, candidates.weights, top_p * total_weight);
  const std::span indices = candidates.FindAtLeast(candidates.logits, min_logit);
  size_t count = 0;
  for (const int32_t index : indices) {
    if (candidates.logits[index] == min_logit) {
      if (tie_count == 0) continue;
      --tie_count;
    }
    indices[count++] = index;
  }
  candidates.Keep(indices.first(count));
}

// Inverts the cumulative distribution: first over sums of blocks, then within one block.
template <class T>
Sample DrawCandidate(const Candidates<T>& candidates, double random) {
  constexpr size_t kBlockLength = CeilDiv<size_t>(kTileBytes, 256);
  const std::span weights(candidates.weights, candidates.count);
  auto* block_ends = Allocate<double>(CeilDiv(weights.size(), kBlockLength));
  double total = 0;
  ForEachTile(weights.size(), kBlockLength, [&](size_t offset, size_t length) {
    block_ends[offset / kBlockLength] = total += SumWeights(weights.subspan(offset, length));
  });
  const double target = random * total;
  size_t block = 0;
  while (block_ends[block] <= target && block_ends[block] < total) ++block;

  // If rounding keeps the sum from exceeding the target, the block's last positive weight is drawn.
  double cumulative = block == 0 ? 0 : block_ends[block - 1];
  const size_t end = std::min(weights.size(), (block + 1) * kBlockLength);
  size_t drawn = 0;
  for (size_t i = block * kBlockLength; i < end; ++i) {
    if (weights[i] == 0) continue;
    drawn = i;
    cumulative += weights[i];
    if (cumulative > target) break;
  }
  return {candidates.ids ? candidates.ids[drawn] : static_cast<double>(drawn), weights[drawn] / total};
}

template <class T>
Expected<Sample> SampleToken(const Source& source, std::span<const double> history, std::span<const double> suppress,
                             const SamplingOptions& options) {
  const size_t vocabulary_size = source.shape().back();
  Candidates<T> candidates{vocabulary_size,
                           ReadAdjustedLogits<T>(source, history, suppress, options.repetition_penalty)};
  const auto top_k = static_cast<size_t>(options.top_k);
  if (top_k < vocabulary_size && options.temperature > 0) ApplyTopK(top_k, candidates);

  int32_t best = 0;
  T max_logit = kLowest<T>;
  if (candidates.count > 0) ArgMaxRows(candidates.logits, 1, candidates.count, &best, &max_logit);
  TL_REQUIRE(max_logit != kLowest<T>,
             "logits must leave a token to draw, received {} that are all -Infinity or in suppress", vocabulary_size);
  if (candidates.ids) best = candidates.ids[best];
  TL_REQUIRE(!std::isnan(max_logit), "logits must not contain NaN, received NaN for token {}", best);
  if (options.temperature == 0) return Sample{static_cast<double>(best), 1};

  // In the limit, the logits of +Infinity share all the probability equally.
  if (std::isinf(max_logit)) {
    candidates.Keep(candidates.FindAtLeast(candidates.logits, max_logit));
    candidates.logits = AllocateZeros<T>(candidates.count);
    max_logit = 0;
  }

  T* weights = Allocate<T>(candidates.count);
  candidates.weights = weights;
  const double total_weight =
      ComputeSamplingWeights<T>({candidates.logits, candidates.count}, max_logit, options.temperature, weights);
  if (options.top_p < 1) ApplyTopP(options.top_p, total_weight, candidates);
  if (options.min_p > 0) {
    candidates.Keep(candidates.FindAtLeast(candidates.weights, RoundUpTo<T>(options.min_p * kExpScale)));
  }
  return DrawCandidate(candidates, options.random);
}

}  // namespace

Status SampleLogits(const Source& logits, const std::optional<Source>& history, const std::optional<Source>& suppress,
                    const SamplingOptions& options, Sink result) {
  assert(IsFloat(logits.dtype()));
  const Dims& shape = logits.shape();
  TL_REQUIRE(shape.size() == 1 || ((shape.size() == 2 || shape.size() == 3) && shape[0] == 1),
             "logits must have shape [V], [1, V] or [1, T, V], received {}", shape);
  TL_REQUIRE(logits.count() > 0, "logits must not be empty, received shape {}", shape);
  TL_TRY(ValidateOptions(options));
  TL_ASSIGN_OR_RETURN(history_ids, ReadTokenIds("history", history, shape.back()));
  TL_ASSIGN_OR_RETURN(suppressed_ids, ReadTokenIds("suppress", suppress, shape.back()));

  const auto sample_token = logits.dtype() == DType::kFloat64 ? SampleToken<double> : SampleToken<float>;
  TL_ASSIGN_OR_RETURN(sample, sample_token(logits, history_ids, suppressed_ids, options));
  TL_TRY(result.Open(DType::kFloat64, {2}));
  result.Write(0, 2, &sample);
  return {};
}

}  // namespace tensorlane::scores
