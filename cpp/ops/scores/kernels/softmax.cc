#include "ops/scores/kernels/softmax.h"

#include <algorithm>

#include "core/zeros.h"
#include "primitives/reduction/affine_kernels.h"
#include "primitives/reduction/exp_sum.h"
#include "primitives/reduction/lane_conversion.h"
#include "simd/exp_log.h"
#include "simd/reduce.h"

namespace tensorlane::scores {
namespace {

// Rows up to this long are processed kLanes at a time, which amortizes loop overhead and horizontal reductions.
constexpr size_t kMaxShortRowLength = 128;
// Columns are processed this many rows at a time, so that a power-of-two stride does not thrash the L1 cache.
constexpr size_t kBandHeight = 8;
constexpr size_t kStripVectors = 4;
// From this size, columns amortize filling the pipeline and keeping their sums in memory.
constexpr size_t kMinPipelinedWidth = 128;
constexpr size_t kMinPipelinedHeight = 4;

template <class T>
bool HasShortRows(const LineMatrix<T>& x) {
  return x.length >= kLanes<T> && x.length <= kMaxShortRowLength;
}

// The last row repeats to complete a group, so a row's result does not depend on its index.
template <class T>
HWY_INLINE std::array<size_t, kLanes<T>> GetGroupRows(const LineMatrix<T>& x, size_t first_row) {
  std::array<size_t, kLanes<T>> rows;
  Unroll<kLanes<T>>([&](size_t lane) { rows[lane] = std::min(first_row + lane, x.line_count - 1); });
  return rows;
}

template <class T>
void UpdateShortRowMaxima(const LineMatrix<T> x, bool initialize, T* maxima) {
  const Tag<T> d;
  const size_t last = x.length - kLanes<T>;
  for (size_t row = 0; row < x.line_count; row += kLanes<T>) {
    const auto rows = GetGroupRows(x, row);
    const auto load = [&](size_t lane, size_t i) { return hn::LoadU(d, x.data + rows[lane] * x.length + i); };
    Vec<T> best[kLanes<T>];
    Unroll<kLanes<T>>([&](size_t lane) { best[lane] = load(lane, last); });
    HWY_UNROLL(1)
    for (size_t i = 0; i < last; i += kLanes<T>) {
      Unroll<kLanes<T>>([&](size_t lane) { best[lane] = kMaxOp(load(lane, i), best[lane]); });
    }
    const auto max = ReduceEachVector<T>([&](size_t lane) { return best[lane]; }, kMaxOp);
    hn::StoreU(initialize ? max : kMaxOp(max, hn::LoadU(d, maxima + row)), d, maxima + row);
  }
}

template <class T>
T FindRowMax(const T* x, size_t length) {
  const Tag<T> d;
  constexpr size_t kVectorCount = 16;
  constexpr size_t kBlockLength = kVectorCount * kLanes<T>;
  static_assert(kBlockLength <= kMaxShortRowLength);
  if (length < kBlockLength) return *std::max_element(x, x + length);
  const auto reduce_block = [&](const T* block) {
    return ReduceTree<kVectorCount>([&](size_t v) { return hn::LoadU(d, block + v * kLanes<T>); }, kMaxOp);
  };
  const T* last = x + length - kBlockLength;
  auto best = reduce_block(last);
  HWY_UNROLL(1)
  for (; x < last; x += kBlockLength) best = kMaxOp(reduce_block(x), best);
  return hn::ReduceMax(d, best);
}

template <class T>
void UpdateColumnMaxima(const LineMatrix<T> x, bool initialize, T* maxima) {
  const Tag<T> d;
  for (size_t band = 0; band < x.length; band += kBandHeight) {
    const size_t row_count = std::min(kBandHeight, x.length - band);
    const T* initial = initialize && band == 0 ? x.data : maxima;
    for (size_t column = 0; column < x.line_count; column += kStripVectors * kLanes<T>) {
      Vec<T> best[kStripVectors];
      Unroll<kStripVectors>([&](size_t v) { best[v] = hn::LoadU(d, initial + column + v * kLanes<T>); });
      const T* source = x.data + band * x.stride + column;
      HWY_UNROLL(1)
      for (size_t row = 0; row < row_count; ++row, source += x.stride) {
        Unroll<kStripVectors>([&](size_t v) { best[v] = kMaxOp(hn::LoadU(d, source + v * kLanes<T>), best[v]); });
      }
      Unroll<kStripVectors>([&](size_t v) { hn::StoreU(best[v], d, maxima + column + v * kLanes<T>); });
    }
  }
}

template <class T>
void AccumulateShortRowExp(const LineMatrix<T> x, const T* maxima, double* totals, T* y) {
  const Tag<T> d;
  const ScaledExp<T> exp;
  // The last vector of a row overlaps the previous one, and the overlap is summed once.
  const size_t last = x.length - kLanes<T>;
  const auto overlap_mask = LoadPrefixMask<T>((kLanes<T> - x.length % kLanes<T>) % kLanes<T>);
  for (size_t row = 0; row < x.line_count; row += kLanes<T>) {
    const auto rows = GetGroupRows(x, row);
    const auto store_terms = [&](size_t lane, size_t i) __attribute__((always_inline)) {
      const size_t offset = rows[lane] * x.length + i;
      const auto terms = exp(hn::Sub(hn::LoadU(d, x.data + offset), hn::Set(d, maxima[rows[lane]])));
      hn::StoreU(terms, d, y + offset);
      return terms;
    };
    Vec<T> sums[kLanes<T>];
    Unroll<kLanes<T>>([&](size_t lane) { sums[lane] = hn::AndNot(overlap_mask, store_terms(lane, last)); });
    HWY_UNROLL(1)
    for (size_t i = 0; i < last; i += kLanes<T>) {
      Unroll<kLanes<T>>([&](size_t lane) { sums[lane] = hn::Add(sums[lane], store_terms(lane, i)); });
    }
    AddToTotals<T>(ReduceEachVector<T>([&](size_t lane) { return sums[lane]; }, kAddOp), totals + row);
  }
}

template <class T>
void AccumulateLongRowExp(const LineMatrix<T> x, const T* maxima, double* totals, T* y) {
  const ScaledExp<T> exp;
  for (size_t row = 0; row < x.line_count; ++row) {
    totals[row] += SumRowExp<true>(exp, x.data + row * x.length, x.length, maxima[row], y + row * x.length);
  }
}

template <class T>
void AccumulateNarrowColumnExp(const LineMatrix<T> x, const T* maxima, double* totals, T* y, size_t y_stride) {
  const Tag<T> d;
  const ScaledExp<T> exp;
  for (size_t band = 0; band < x.length; band += kBandHeight) {
    const size_t row_count = std::min(kBandHeight, x.length - band);
    const auto accumulate_strip = [&]<size_t kVectorCount>(size_t column,
                                                           size_t store_count) __attribute__((always_inline)) {
      const T* source = x.data + band * x.stride + column;
      T* destination = y + band * y_stride + column;
      Vec<T> sums[kVectorCount];
      Unroll<kVectorCount>([&](size_t v) { sums[v] = hn::Zero(d); });
      HWY_UNROLL(1)
      for (size_t row = 0; row < row_count; ++row, source += x.stride, destination += y_stride) {
        Unroll<kVectorCount>([&](size_t v) {
          const size_t i = v * kLanes<T>;
          const auto terms = exp(hn::Sub(hn::LoadU(d, source + i), hn::LoadU(d, maxima + column + i)));
          hn::StoreN(terms, d, destination + i, store_count);
          sums[v] = hn::Add(sums[v], terms);
        });
      }
      Unroll<kVectorCount>([&](size_t v) { AddToTotals<T>(sums[v], totals + column + v * kLanes<T>); });
    };
    size_t column = 0;
    for (; column + kStripVectors * kLanes<T> <= x.line_count; column += kStripVectors * kLanes<T>) {
      accumulate_strip.template operator()<kStripVectors>(column, kLanes<T>);
    }
    for (; column < x.line_count; column += kLanes<T>) {
      accumulate_strip.template operator()<1>(column, x.line_count - column);
    }
  }
}

// Pipelines along the rows, with the columns' partial sums in memory.
template <class T>
void AccumulateWideColumnExp(const LineMatrix<T> x, const T* maxima, double* totals, T* y, size_t y_stride) {
  const Tag<T> d;
  const ScaledExp<T> exp;
  // Partial sums in T have this many terms, which bounds their rounding error.
  constexpr size_t kRunLength = 32;
  const ScratchScope scope;
  T* sums = AllocateZeros<T>(x.line_count + kLanes<T>);
  const size_t tail_begin = x.line_count - x.line_count % kLanes<T>;
  const T* source = x.data;
  for (size_t row = 1; row <= x.length; ++row, source += x.stride, y += y_stride) {
    const auto load = [&](size_t i) { return hn::Sub(hn::LoadU(d, source + i), hn::LoadU(d, maxima + i)); };
    ExpPipeline<T> pipeline(exp, load);
    const auto add_terms = [&](size_t i) {
      hn::StoreU(hn::Add(hn::LoadU(d, sums + i), pipeline.terms()), d, sums + i);
    };
    HWY_UNROLL(1)
    for (size_t i = 0; i < tail_begin; i += kLanes<T>) {
      hn::StoreU(pipeline.terms(), d, y + i);
      add_terms(i);
      pipeline.Advance(load(i + ExpPipeline<T>::kLookahead));
    }
    hn::StoreN(pipeline.terms(), d, y + tail_begin, x.line_count - tail_begin);
    add_terms(tail_begin);
    if (row % kRunLength != 0 && row != x.length) continue;
    HWY_UNROLL(1)
    for (size_t i = 0; i < x.line_count; i += kLanes<T>) {
      AddToTotals<T>(hn::LoadU(d, sums + i), totals + i);
      hn::StoreU(hn::Zero(d), d, sums + i);
    }
  }
}

}  // namespace

template <class T>
void UpdateLineMaxima(const LineMatrix<T>& x, bool initialize, T* maxima) {
  if (x.layout == VectorizationAxis::kColumns) return UpdateColumnMaxima(x, initialize, maxima);
  if (HasShortRows(x)) return UpdateShortRowMaxima(x, initialize, maxima);
  for (size_t row = 0; row < x.line_count; ++row) {
    const T max = FindRowMax(x.data + row * x.length, x.length);
    maxima[row] = initialize ? max : std::max(max, maxima[row]);
  }
}

template <class T>
void AccumulateLineExp(const LineMatrix<T>& x, const T* maxima, double* totals, T* y, size_t y_stride) {
  if (x.layout == VectorizationAxis::kColumns) {
    const bool is_wide = x.line_count >= kMinPipelinedWidth && x.length >= kMinPipelinedHeight;
    return (is_wide ? AccumulateWideColumnExp<T> : AccumulateNarrowColumnExp<T>)(x, maxima, totals, y, y_stride);
  }
  (HasShortRows(x) ? AccumulateShortRowExp<T> : AccumulateLongRowExp<T>)(x, maxima, totals, y);
}

template <class T>
void ComputeSoftmaxAffine(const double* totals, size_t line_count, T* scales, T* log_totals) {
  const Tag<T> d;
  HWY_UNROLL(1)
  for (size_t line = 0; line < line_count; line += kLanes<T>) {
    Vec<T> total;
    if constexpr (sizeof(T) == 4) {
      const auto demote = [&](size_t i) {
        return hn::DemoteTo(hn::Half<Tag<T>>(), hn::LoadU(kF64, totals + line + i));
      };
      total = hn::Combine(d, demote(2), demote(0));
    } else {
      total = hn::LoadU(d, totals + line);
    }
    if (log_totals) {
      hn::StoreU(LogOfNormal(hn::Mul(total, SplatConstant<static_cast<T>(1 / kExpScale)>())), d, log_totals + line);
    }
    hn::StoreU(log_totals ? SplatConstant<T{1}>() : EncodeDivisors<T>(total), d, scales + line);
  }
}

template void UpdateLineMaxima(const LineMatrix<float>&, bool, float*);
template void UpdateLineMaxima(const LineMatrix<double>&, bool, double*);
template void AccumulateLineExp(const LineMatrix<float>&, const float*, double*, float*, size_t);
template void AccumulateLineExp(const LineMatrix<double>&, const double*, double*, double*, size_t);
template void ComputeSoftmaxAffine(const double*, size_t, float*, float*);
template void ComputeSoftmaxAffine(const double*, size_t, double*, double*);

}  // namespace tensorlane::scores
