#include "ops/embeddings/kernels/similarity.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <functional>

#include "core/dims.h"
#include "core/range.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::embeddings {
namespace {

// Sums move to double after this many elements, before an integer accumulator can overflow.
constexpr size_t kMaxRunLength = RoundUp(kTileBytes / 2, kQueryAlignment);
static_assert(kMaxRunLength <= 32768);

template <class T>
struct MetricOps;

template <>
struct MetricOps<float> {
  using Accumulator = Vec<float>;
  static HWY_INLINE Vec<float> LoadVector(const float* source) { return hn::LoadU(kF32, source); }
  static HWY_INLINE Accumulator ComputeTerms(Vec<float> a, Vec<float> b) { return hn::Mul(a, b); }
};

template <>
struct MetricOps<int8_t> {
  using Accumulator = Vec<int32_t>;
  static HWY_INLINE Vec<int16_t> LoadVector(const int8_t* source) {
    return hn::PromoteTo(Tag<int16_t>(), hn::LoadU(hn::Full64<int8_t>(), source));
  }
  static HWY_INLINE Accumulator ComputeTerms(Vec<int16_t> a, Vec<int16_t> b) {
    return hn::WidenMulPairwiseAdd(kI32, a, b);
  }
};

// Stores, or with `accumulate` adds, the horizontal sums of a group's accumulators, `stride` apart.
template <class V>
HWY_INLINE void StoreGroupSums(const V* sums, bool accumulate, double* destination, size_t stride) {
  const auto totals = ReduceEachVector<hn::TFromV<V>>([&](size_t row) { return sums[row]; }, kAddOp);
  const Vec<double> halves[] = {hn::PromoteLowerTo(kF64, totals), hn::PromoteLowerTo(kF64, hn::Shuffle1032(totals))};
  Unroll<kVectorGroupSize>([&](size_t row) {
    const double total = hn::ExtractLane(halves[row / 2], row % 2);
    destination[row * stride] = HWY_UNLIKELY(accumulate) ? destination[row * stride] + total : total;
  });
}

// The microkernel: kQueryCount queries by each of `groups`, over the range `elements`. A group has one vector from each
// quarter of the block, so that memory is read as four long sequential streams, which the CPU prefetches.
template <class T, size_t kQueryCount, bool kComputesNorms>
HWY_NOINLINE void ScoreGroups(const SimilarityBlock<T> block, size_t first_query, const BasicRange<size_t> groups,
                              const BasicRange<size_t> elements) {
  using Ops = MetricOps<T>;
  using Accumulator = typename Ops::Accumulator;
  const Tag<QueryElement<T>> d;
  constexpr size_t kStep = kLanes<QueryElement<T>>;
  constexpr size_t kSumCount = kQueryCount + (kComputesNorms ? 1 : 0);
  // With the norms, a second step would spill registers.
  constexpr size_t kUnroll = kComputesNorms ? 1 : 2;
  const QueryElement<T>* queries = block.queries + first_query * block.query_stride + elements.begin;
  const size_t group_count = CeilDiv(block.vector_count, kVectorGroupSize);
  for (size_t group = groups.begin; group < groups.end; ++group) {
    const T* rows[kVectorGroupSize];
    Accumulator sums[kSumCount][kVectorGroupSize];
    Unroll<kVectorGroupSize>([&](size_t row) {
      rows[row] = block.vectors + std::min(group + row * group_count, block.vector_count - 1) * block.dimension +
                  elements.begin;
      Unroll<kSumCount>([&](size_t sum) { sums[sum][row] = hn::Zero(hn::DFromV<Accumulator>()); });
    });
    const QueryElement<T>* query_rows[kQueryCount];
    Unroll<kQueryCount>([&](size_t q) { query_rows[q] = queries + q * block.query_stride; });
    // Consumes kStepCount vectors of each row. Constant offsets from advancing pointers need no address arithmetic.
    const auto accumulate = [&]<size_t kStepCount>(auto apply_mask) __attribute__((always_inline)) {
      Vec<QueryElement<T>> operands[kStepCount][kSumCount];
      Unroll<kStepCount>([&](size_t step) {
        Unroll<kQueryCount>([&](size_t q) { operands[step][q] = hn::LoadU(d, query_rows[q] + step * kStep); });
      });
      // Finishing one row before the next keeps few loaded vectors in registers.
      Unroll<kVectorGroupSize>([&](size_t row) {
        Unroll<kStepCount>([&](size_t step) {
          const auto vector = apply_mask(Ops::LoadVector(rows[row] + step * kStep));
          if constexpr (kComputesNorms) operands[step][kQueryCount] = vector;
          Unroll<kSumCount>([&](size_t sum) {
            sums[sum][row] = hn::Add(sums[sum][row], Ops::ComputeTerms(operands[step][sum], vector));
          });
        });
      });
      Unroll<kQueryCount>([&](size_t q) { query_rows[q] += kStepCount * kStep; });
      Unroll<kVectorGroupSize>([&](size_t row) { rows[row] += kStepCount * kStep; });
    };
    size_t remaining = elements.size() % (kUnroll * kStep);
    const QueryElement<T>* unrolled_end = HidePointer(queries + (elements.size() - remaining));
    HWY_UNROLL(1)
    while (query_rows[0] != unrolled_end) accumulate.template operator()<kUnroll>(std::identity());
    HWY_UNROLL(1)
    while (remaining > 0) {
      const size_t count = std::min(kStep, remaining);
      const auto mask = LoadPrefixMask<QueryElement<T>>(count);
      accumulate.template operator()<1>([&](auto vector) { return hn::And(vector, mask); });
      remaining -= count;
    }
    Unroll<kSumCount>([&](size_t sum) {
      double* destination =
          sum < kQueryCount ? block.scores + (first_query + sum) * block.score_stride : block.square_norms;
      StoreGroupSums(sums[sum], elements.begin > 0, destination + group, group_count);
    });
  }
}

HWY_INLINE uint64_t LoadWord(const uint8_t* source) {
  uint64_t word;
  std::memcpy(&word, source, sizeof word);
  return word;
}

// V8 expands i8x16.popcnt to a table lookup on x86, which is several times slower per byte than i64.popcnt.
HWY_NOINLINE void ScoreHammingGroups(const SimilarityBlock<uint8_t> block, size_t query_index) {
  constexpr size_t kWordBytes = sizeof(uint64_t);
  const size_t tail_bytes = block.dimension % kWordBytes;
  const uint64_t tail_mask = (uint64_t{1} << (8 * tail_bytes)) - 1;
  const uint8_t* query = block.queries + query_index * block.query_stride;
  double* scores = block.scores + query_index * block.score_stride;
  for (size_t group = 0; group < block.vector_count; group += kVectorGroupSize) {
    const uint8_t* rows[kVectorGroupSize];
    int64_t totals[kVectorGroupSize] = {};
    Unroll<kVectorGroupSize>([&](size_t row) {
      rows[row] = block.vectors + std::min(group + row, block.vector_count - 1) * block.dimension;
    });
    const auto accumulate = [&](size_t offset, uint64_t mask) {
      const uint64_t word = LoadWord(query + offset);
      Unroll<kVectorGroupSize>(
          [&](size_t row) { totals[row] -= std::popcount((LoadWord(rows[row] + offset) ^ word) & mask); });
    };
    size_t offset = 0;
    HWY_UNROLL(1)
    for (; offset + kWordBytes <= block.dimension; offset += kWordBytes) accumulate(offset, ~uint64_t{0});
    if (tail_bytes > 0) accumulate(offset, tail_mask);
    Unroll<kVectorGroupSize>([&](size_t row) { scores[group + row] = static_cast<double>(totals[row]); });
  }
}

}  // namespace

template <class T>
void ComputeSimilarities(const SimilarityBlock<T>& block) {
  assert(block.query_count > 0 && block.query_stride >= block.dimension && block.query_stride % kQueryAlignment == 0);
  if constexpr (std::is_same_v<T, uint8_t>) {
    for (size_t query = 0; query < block.query_count; ++query) ScoreHammingGroups(block, query);
  } else {
    const size_t group_count = CeilDiv(block.vector_count, kVectorGroupSize);
    // A band of groups stays in the L1 cache while every query passes over it.
    const size_t band_size = std::max<size_t>(1, kTileBytes / 4 / kVectorGroupSize / sizeof(T) / (block.dimension + 1));
    for (size_t band = 0; band < group_count; band += band_size) {
      const BasicRange<size_t> groups{band, std::min(group_count, band + band_size)};
      for (size_t begin = 0; begin == 0 || begin < block.dimension; begin += kMaxRunLength) {
        const BasicRange<size_t> elements{begin, std::min(block.dimension, begin + kMaxRunLength)};
        size_t query = 0;
        if (block.square_norms) ScoreGroups<T, 1, true>(block, query++, groups, elements);
        for (; query + 2 <= block.query_count; query += 2) ScoreGroups<T, 2, false>(block, query, groups, elements);
        if (query < block.query_count) ScoreGroups<T, 1, false>(block, query, groups, elements);
      }
    }
  }
}

void InvertSquareNorms(std::span<double> square_norms) {
  const auto one = SplatConstant<1.0>();
  for (size_t i = 0; i < square_norms.size(); i += 2) {
    const auto norms = hn::Sqrt(hn::LoadU(kF64, &square_norms[i]));
    hn::StoreU(hn::IfThenZeroElse(hn::Eq(norms, hn::Zero(kF64)), hn::Div(one, norms)), kF64, &square_norms[i]);
  }
}

void ConvertToCosines(std::span<double> scores, const double* inverse_norms, double query_inverse_norm) {
  const auto query_scale = hn::Set(kF64, query_inverse_norm);
  const auto min_cosine = SplatConstant<-1.0>();
  const auto max_cosine = SplatConstant<1.0>();
  for (size_t i = 0; i < scores.size(); i += 2) {
    const auto cosines = hn::Mul(hn::Mul(hn::LoadU(kF64, &scores[i]), hn::LoadU(kF64, inverse_norms + i)), query_scale);
    const auto clamped = hn::Min(max_cosine, hn::Max(min_cosine, cosines));
    hn::StoreU(hn::PromoteTo(kF64, hn::DemoteTo(hn::Full64<float>(), clamped)), kF64, &scores[i]);
  }
}

float FindMaxMagnitude(std::span<const float> vector) {
  auto max = hn::Zero(kF32);
  for (size_t i = 0; i < vector.size(); i += kLanes<float>) {
    const auto mask = LoadPrefixMask<float>(std::min(kLanes<float>, vector.size() - i));
    max = hn::Max(hn::Abs(hn::And(hn::LoadU(kF32, &vector[i]), mask)), max);
  }
  return hn::ReduceMax(kF32, max);
}

template void ComputeSimilarities(const SimilarityBlock<float>&);
template void ComputeSimilarities(const SimilarityBlock<int8_t>&);
template void ComputeSimilarities(const SimilarityBlock<uint8_t>&);

}  // namespace tensorlane::embeddings
