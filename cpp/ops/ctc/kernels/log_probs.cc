#include "ops/ctc/kernels/log_probs.h"

#include <algorithm>

#include "primitives/reduction/row_kernels.h"
#include "simd/bitmask.h"
#include "simd/constants.h"
#include "simd/reduce.h"
#include "simd/scalar_math.h"

namespace tensorlane::ctc {

namespace {

// Up to this length, starting and finishing SumExp's pipeline costs much of a row's time.
constexpr size_t kMaxShortRowLength = 64;

// Four rows at a time, which share one reduction of lanes. A row's sum does not depend on the other rows.
void SumExpShortRows(const float* x, size_t row_count, size_t length, const float* maxima, double* sums) {
  constexpr size_t kRowCount = kLanes<float>;
  const ScaledExp<float> exp;
  const size_t last_vector = (length - 1) / kLanes<float> * kLanes<float>;
  ForEachBlock<kRowCount>(row_count, sums, [&](size_t first, double* block) {
    const auto row_sums = ReduceEachVector<float>(
        [&](size_t i) __attribute__((always_inline)) {
          const size_t row = std::min(first + i, row_count - 1);
          const auto maximum = hn::Set(kF32, maxima[row]);
          const float* values = x + row * length;
          auto sum = hn::And(exp(hn::LoadU(kF32, values + last_vector) - maximum),
                             LoadPrefixMask<float>(length - last_vector));
          HWY_UNROLL(1)
          for (const float* end = values + last_vector; values != end; values += kLanes<float>) {
            sum += exp(hn::LoadU(kF32, values) - maximum);
          }
          return sum;
        },
        kAddOp);
    const auto unscaled = row_sums * SplatConstant<static_cast<float>(1 / kExpScale)>();
    hn::StoreU(hn::PromoteLowerTo(kF64, unscaled), kF64, block);
    hn::StoreU(hn::PromoteUpperTo(kF64, unscaled), kF64, block + 2);
  });
}

}  // namespace

template <class T>
void SumExpRows(const T* x, size_t row_count, size_t length, const T* maxima, double* sums) {
  if constexpr (sizeof(T) == sizeof(float)) {
    if (length <= kMaxShortRowLength) return SumExpShortRows(x, row_count, length, maxima, sums);
  }
  for (size_t row = 0; row < row_count; ++row) sums[row] = SumExp(x + row * length, length, maxima[row]);
}

template void SumExpRows(const float*, size_t, size_t, const float*, double*);
template void SumExpRows(const double*, size_t, size_t, const double*, double*);

// As unsigned integers, probabilities keep their order, and NaN and negative numbers are above them. So one instruction
// per vector finds the blocks that need a full comparison.
size_t FindLikelyClasses(const float* probs, size_t length, float threshold, int32_t* indices) {
  assert(threshold >= 0);
  constexpr size_t kBlockLength = 64;
  const auto threshold_bits = hn::BitCast(kU32, hn::Set(kF32, threshold));
  size_t count = 0;
  for (size_t first = 0; first < length; first += kBlockLength) {
    const auto load_bits = [&](size_t i) { return hn::BitCast(kU32, hn::LoadU(kF32, probs + first + 4 * i)); };
    const auto max_bits = ReduceTree<kBlockLength / 4>(load_bits, [](auto a, auto b) { return hn::Max(a, b); });
    const auto is_likely = hn::VecFromMask(kU32, hn::Eq(hn::Max(max_bits, threshold_bits), max_bits));
    if (HWY_LIKELY(GetBitmask(is_likely) == 0)) continue;
    const size_t block_count =
        FindIndicesAtLeast(probs + first, std::min(kBlockLength, length - first), threshold, indices + count);
    HWY_UNROLL(1)
    for (const size_t end = count + block_count; count < end; ++count) indices[count] += static_cast<int32_t>(first);
  }
  return count;
}

void LogAddExp(double* a, double* b, size_t count) {
  // Two loops, since the processor overlaps more iterations of each than of one long dependency chain.
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += 2) {
    const auto first = hn::LoadU(kF64, a + i);
    const auto second = hn::LoadU(kF64, b + i);
    const auto larger = hn::Max(first, second);
    // Below this bound, 1 + e^difference rounds to 1. It also replaces the NaN that two infinities give.
    const auto difference = hn::Sub(hn::Min(first, second), larger);
    const auto bounded = hn::IfThenElse(hn::Gt(difference, SplatConstant<-40.0>()), difference, SplatConstant<-40.0>());
    hn::StoreU(larger, kF64, a + i);
    hn::StoreU(hn::Add(ExpOfNonPositive(bounded), SplatConstant<1.0>()), kF64, b + i);
  }
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += 2) {
    hn::StoreU(hn::Add(hn::LoadU(kF64, a + i), LogOfNormal(hn::LoadU(kF64, b + i))), kF64, a + i);
  }
}

void ComputeLogs(const double* x, size_t count, double* output) {
  const auto min_normal = SplatConstant<std::numeric_limits<double>::min()>();
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += 2) {
    // An odd count repeats its last element.
    const auto values = hn::InterleaveLower(kF64, hn::Set(kF64, x[i]), hn::Set(kF64, x[std::min(i + 1, count - 1)]));
    const bool is_normal = hn::AllTrue(kF64, hn::Ge(values, min_normal));
    hn::StoreU(HWY_LIKELY(is_normal) ? LogOfNormal(values) : LogOfFinite(values), kF64, output + i);
  }
}

void ComputeCosts(const double* log_probs, size_t count, double max_log_prob, double max_cost, double* costs) {
  const auto maximum = hn::Set(kF64, std::max(max_log_prob, std::numeric_limits<double>::lowest()));
  const auto max_costs = hn::Set(kF64, max_cost);
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += 2) {
    hn::StoreU(hn::Min(hn::Sub(maximum, hn::LoadU(kF64, log_probs + i)), max_costs), kF64, costs + i);
  }
}

}  // namespace tensorlane::ctc
