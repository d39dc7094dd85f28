#include "ops/embeddings/search_vectors.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <new>

#include "core/tiles.h"
#include "core/validation.h"
#include "ops/embeddings/vector_scorer.h"
#include "primitives/reduction/row_selection.h"

namespace tensorlane::embeddings {
namespace {

// The vectors are read once per block of queries.
constexpr size_t kMaxBlockQueries = CeilDiv<size_t>(kTileBytes, 1024);
constexpr size_t kMaxTileVectors = RoundUp(kTileBytes / 64, kVectorGroupSize);

// Writes consecutive selections, a tile at a time.
class ResultWriter {
 public:
  ResultWriter(const Sink& scores, const Sink& indices, SearchMetric metric)
      : scores_(scores),
        indices_(indices),
        is_distance_(metric == SearchMetric::kHamming),
        capacity_(std::min(scores.count(), kTileBytes / sizeof(float))),
        score_tile_(Allocate<float>(capacity_)),
        index_tile_(Allocate<int32_t>(capacity_)) {}

  void Append(std::span<const ScoredIndex> entries) {
    for (const ScoredIndex& entry : entries) {
      const auto score = DecodeScore<double>(entry);
      // Neither expression gives -0.
      score_tile_[count_] = static_cast<float>(is_distance_ ? 0 - score : 0 + score);
      index_tile_[count_++] = entry.index;
      if (count_ < capacity_ && offset_ + count_ < scores_.count()) continue;
      scores_.Write(offset_, count_, score_tile_);
      indices_.Write(offset_, count_, index_tile_);
      offset_ += count_;
      count_ = 0;
    }
  }

 private:
  const Sink& scores_;
  const Sink& indices_;
  bool is_distance_;
  size_t capacity_;
  float* score_tile_;
  int32_t* index_tile_;
  size_t offset_ = 0;
  size_t count_ = 0;
};

template <class T>
void SearchAllQueries(const Source& queries, const Source& vectors, size_t k, SearchMetric metric,
                      ResultWriter& writer) {
  const size_t query_count = queries.shape().Product(0, queries.shape().size() - 1);
  const size_t vector_count = vectors.shape()[0];
  const size_t dimension = vectors.shape()[1];
  const size_t vectors_per_tile = kTileBytes / sizeof(T) / std::max<size_t>(dimension, 1);
  // Vectors that are used in place are not bound by a tile's size, and longer runs are prefetched better.
  const bool is_in_place = vectors.GetDirectPointer() && vectors.dtype() == GetDType<T>();
  const size_t max_tile_vectors = (is_in_place ? 16 : 1) * vectors_per_tile / kVectorGroupSize * kVectorGroupSize;
  const size_t tile_vectors = std::min(vector_count, std::clamp(max_tile_vectors, kVectorGroupSize, kMaxTileVectors));
  // A block's queries and selectors each take at most a few tiles, unless one alone is larger.
  const size_t block_queries =
      std::min(query_count, std::clamp<size_t>(std::min(8 * vectors_per_tile, kTileBytes / k), 1, kMaxBlockQueries));

  const Reader<T> query_reader(queries, block_queries * dimension);
  const Reader<T> vector_reader(vectors, tile_vectors * dimension);
  VectorScorer<T> scorer(dimension, block_queries, tile_vectors, metric == SearchMetric::kCosine);
  auto* selectors = Allocate<TopKSelector>(block_queries);
  for (size_t i = 0; i < block_queries; ++i) (new (selectors + i) TopKSelector(k))->Reserve(vector_count);

  ForEachTile(query_count, block_queries, [&](size_t first_query, size_t queries_in_block) {
    scorer.SetQueries(query_reader.Read(first_query * dimension, queries_in_block * dimension), queries_in_block);
    ForEachTile(vector_count, tile_vectors, [&](size_t first_vector, size_t vectors_in_tile) {
      scorer.ScoreVectors(vector_reader.Read(first_vector * dimension, vectors_in_tile * dimension), vectors_in_tile);
      for (size_t query = 0; query < queries_in_block; ++query) {
        PushScores<double>(scorer.GetScores(query), first_vector, -std::numeric_limits<double>::infinity(),
                           NanRank::kLowest, selectors[query]);
      }
    });
    for (TopKSelector& selector : std::span(selectors, queries_in_block)) {
      writer.Append(selector.GetSortedEntries());
      selector.Clear();
    }
  });
}

}  // namespace

Status SearchVectors(const Source& queries, const Source& vectors, int32_t k, SearchMetric metric, Sink scores,
                     Sink indices) {
  assert(queries.dtype() == vectors.dtype() &&
         (metric == SearchMetric::kHamming) == (vectors.dtype() == DType::kUint8));
  Dims shape = queries.shape();
  TL_REQUIRE(shape.size() == 1 || shape.size() == 2, "queries must have shape [D] or [Q, D], received {}", shape);
  TL_REQUIRE(vectors.shape().size() == 2, "vectors must have shape [N, D], received {}", vectors.shape());
  TL_REQUIRE(shape.back() == vectors.shape().back(),
             "queries and vectors must have the same last size D, received shapes {} and {}", shape, vectors.shape());
  TL_TRY(RequireAtLeast("k", k, 0));
  shape[shape.size() - 1] = std::min<int64_t>(k, vectors.shape()[0]);
  TL_TRY(scores.Open(DType::kFloat32, shape));
  TL_TRY(indices.Open(DType::kInt32, shape));
  if (scores.count() == 0) return {};

  auto* search = SearchAllQueries<float>;
  if (vectors.dtype() == DType::kInt8) search = SearchAllQueries<int8_t>;
  if (vectors.dtype() == DType::kUint8) search = SearchAllQueries<uint8_t>;
  ResultWriter writer(scores, indices, metric);
  search(queries, vectors, shape.back(), metric, writer);
  return {};
}

}  // namespace tensorlane::embeddings
