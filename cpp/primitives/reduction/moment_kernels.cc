#include "primitives/reduction/moment_kernels.h"

#include <algorithm>

#include "primitives/reduction/lane_conversion.h"
#include "simd/load_as_double.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::inline reduction {
namespace {

constexpr size_t kVectorCount = 4;
constexpr size_t kBlockLength = kVectorCount * kLanes<double>;

template <bool kShifted>
struct MomentAccumulators {
  Vec<double> sums[kVectorCount];
  Vec<double> square_sums[kVectorCount];

  HWY_INLINE void Add(size_t index, Vec<double> deviation) {
    if constexpr (kShifted) sums[index] = hn::Add(sums[index], deviation);
    square_sums[index] = hn::Add(square_sums[index], hn::Mul(deviation, deviation));
  }
};

template <bool kShifted, class T>
HWY_INLINE Vec<double> LoadDeviation(const T* x, Vec<double> shift) {
  return kShifted ? hn::Sub(LoadAsDouble(x), shift) : LoadAsDouble(x);
}

HWY_INLINE double SumAccumulators(const Vec<double>* vectors) {
  return hn::ReduceSum(kF64, ReduceTree<kVectorCount>([&](size_t i) { return vectors[i]; }, kAddOp));
}

template <bool kShifted, class T>
void AccumulateRows(const LineMatrix<T> matrix, const LineMoments moments) {
  const T* x = matrix.data;
  for (size_t line = 0; line < matrix.line_count; ++line, x += matrix.length) {
    const auto shift = hn::Set(kF64, kShifted ? moments.shifts[line] : 0);
    MomentAccumulators<kShifted> accumulators;
    Unroll<kVectorCount>([&](size_t v) { accumulators.sums[v] = accumulators.square_sums[v] = hn::Zero(kF64); });
    size_t i = 0;
    HWY_UNROLL(1)
    for (; i + kBlockLength <= matrix.length; i += kBlockLength) {
      const T* block = HidePointer(x + i);
      Unroll<kVectorCount>([&](size_t v) { accumulators.Add(v, LoadDeviation<kShifted>(block + 2 * v, shift)); });
    }
    HWY_UNROLL(1)
    for (; i < matrix.length; i += 2) {
      const auto mask = LoadPrefixMask<double>(std::min<size_t>(2, matrix.length - i));
      accumulators.Add(0, hn::And(LoadDeviation<kShifted>(x + i, shift), mask));
    }
    if constexpr (kShifted) moments.sums[line] += SumAccumulators(accumulators.sums);
    moments.square_sums[line] += SumAccumulators(accumulators.square_sums);
  }
}

template <bool kShifted, class T>
void AccumulateColumns(const LineMatrix<T> matrix, const LineMoments moments) {
  // Few enough rows that a power-of-two stride does not evict them from the L1 cache.
  constexpr size_t kBandHeight = 8;
  for (size_t band = 0; band < matrix.length; band += kBandHeight) {
    const size_t row_count = std::min(kBandHeight, matrix.length - band);
    for (size_t column = 0; column < matrix.line_count; column += kBlockLength) {
      Vec<double> shifts[kVectorCount];
      MomentAccumulators<kShifted> accumulators;
      Unroll<kVectorCount>([&](size_t v) {
        shifts[v] = kShifted ? hn::LoadU(kF64, moments.shifts + column + 2 * v) : hn::Zero(kF64);
        if constexpr (kShifted) accumulators.sums[v] = hn::LoadU(kF64, moments.sums + column + 2 * v);
        accumulators.square_sums[v] = hn::LoadU(kF64, moments.square_sums + column + 2 * v);
      });
      const T* x = matrix.data + band * matrix.stride + column;
      HWY_UNROLL(1)
      for (size_t row = 0; row < row_count; ++row, x = HidePointer(x + matrix.stride)) {
        Unroll<kVectorCount>([&](size_t v) { accumulators.Add(v, LoadDeviation<kShifted>(x + 2 * v, shifts[v])); });
      }
      Unroll<kVectorCount>([&](size_t v) {
        if constexpr (kShifted) hn::StoreU(accumulators.sums[v], kF64, moments.sums + column + 2 * v);
        hn::StoreU(accumulators.square_sums[v], kF64, moments.square_sums + column + 2 * v);
      });
    }
  }
}

}  // namespace

template <class T>
void AccumulateMoments(const LineMatrix<T>& x, const LineMoments& moments) {
  if (x.layout == VectorizationAxis::kRows) {
    (moments.shifts ? AccumulateRows<true, T> : AccumulateRows<false, T>)(x, moments);
  } else {
    (moments.shifts ? AccumulateColumns<true, T> : AccumulateColumns<false, T>)(x, moments);
  }
}

template <class T>
void ComputeNormalizingAffine(const LineMoments moments, size_t line_count, size_t length,
                              const NormalizationParams params, const LineAffine<T> affine) {
  const auto epsilon = hn::Set(kF64, params.epsilon);
  const auto deviation_epsilon = hn::Set(kF64, params.deviation_epsilon);
  const auto count = hn::Set(kF64, static_cast<double>(length));
  const auto inverse_count = hn::Set(kF64, 1 / static_cast<double>(length));
  const auto variance_scale = hn::Set(kF64, 1 / (static_cast<double>(length) - params.correction));
  const auto zero = hn::Zero(kF64);
  HWY_UNROLL(1)
  for (size_t line = 0; line < line_count; line += 2) {
    const auto square_sum = hn::LoadU(kF64, moments.square_sums + line);
    auto divisor = SplatConstant<1.0>();
    if (params.kind == NormalizationKind::kL2) {
      divisor = hn::Max(epsilon, hn::Sqrt(square_sum));
    } else {
      const auto shift = hn::LoadU(kF64, moments.shifts + line);
      const auto sum = hn::LoadU(kF64, moments.sums + line);
      const auto mean_deviation = sizeof(T) == 4 ? hn::Mul(sum, inverse_count) : hn::Div(sum, count);
      StoreFromDouble(hn::Add(shift, mean_deviation), affine.centers + line);
      const auto residual = hn::Add(hn::Sub(shift, LoadAsDouble(affine.centers + line)), mean_deviation);
      // An infinite mean has no residual.
      StoreFromDouble(hn::IfThenElseZero(hn::Eq(residual, residual), residual), affine.residuals + line);
      if (params.kind == NormalizationKind::kMeanVariance) {
        const auto variance = hn::Mul(hn::Max(zero, hn::Sub(square_sum, hn::Mul(sum, mean_deviation))), variance_scale);
        divisor = hn::Add(hn::Sqrt(hn::Add(variance, epsilon)), deviation_epsilon);
      }
    }
    StoreFromDouble(EncodeDivisors<T>(divisor), affine.scales + line);
  }
}

template void AccumulateMoments(const LineMatrix<float>&, const LineMoments&);
template void AccumulateMoments(const LineMatrix<double>&, const LineMoments&);
template void ComputeNormalizingAffine(LineMoments, size_t, size_t, NormalizationParams, LineAffine<float>);
template void ComputeNormalizingAffine(LineMoments, size_t, size_t, NormalizationParams, LineAffine<double>);

}  // namespace tensorlane::inline reduction
