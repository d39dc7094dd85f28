#include "primitives/reduction/float_moment_kernels.h"

#include <algorithm>
#include <functional>

#include "simd/bitmask.h"
#include "simd/load_as_double.h"
#include "simd/pointer_barrier.h"
#include "simd/reduce.h"

namespace tensorlane::inline reduction {
namespace {

// The moments from line `line` on.
HWY_INLINE LineMoments SkipLines(LineMoments moments, size_t line) {
  if (moments.shifts) moments.shifts += line;
  moments.sums += line;
  moments.square_sums += line;
  return moments;
}

// Adds to each of kLanes<float> lines the sums of `length` deviations from its center, and of their squares. Returns
// the mask of the lines to which it has added. The sums of the others are inaccurate, and must be computed in double.
template <bool kShifted>
HWY_INLINE hn::Mask<Tag<float>> TryAddFloatSums(Vec<float> centers, Vec<float> deviation_sum, Vec<float> square_sum,
                                                size_t length, const LineMoments& moments) {
  // The squares must not have overflowed or underflowed.
  auto is_safe = hn::And(hn::Gt(square_sum, SplatConstant<0x1p-80F>()), hn::Lt(square_sum, SplatConstant<0x1p100F>()));
  // The variance must not lose more than two bits to cancellation.
  if constexpr (kShifted) {
    const auto max_squared_sum = hn::Mul(square_sum, hn::Set(kF32, 0.75F * static_cast<float>(length)));
    is_safe = hn::And(is_safe, hn::Lt(hn::Mul(deviation_sum, deviation_sum), max_squared_sum));
  }
  float float_moments[3][kLanes<float>];
  hn::StoreU(square_sum, kF32, float_moments[0]);
  if constexpr (kShifted) {
    hn::StoreU(deviation_sum, kF32, float_moments[1]);
    hn::StoreU(centers, kF32, float_moments[2]);
  }
  const auto safe_words = ConvertMaskToWords<float>(is_safe);
  Unroll<2>([&](size_t half) {
    const auto mask = hn::BitCast(kF64, half == 0 ? hn::InterleaveLower(kI32, safe_words, safe_words)
                                                  : hn::InterleaveUpper(kI32, safe_words, safe_words));
    const auto add_terms = [&](Vec<double> terms, double* totals) {
      hn::StoreU(hn::Add(hn::LoadU(kF64, totals + 2 * half), hn::And(terms, mask)), kF64, totals + 2 * half);
    };
    auto square_terms = LoadAsDouble(float_moments[0] + 2 * half);
    if constexpr (kShifted) {
      const auto sum = LoadAsDouble(float_moments[1] + 2 * half);
      const auto offset =
          hn::Sub(LoadAsDouble(float_moments[2] + 2 * half), hn::LoadU(kF64, moments.shifts + 2 * half));
      const auto shifted_sum = hn::Add(sum, hn::Mul(offset, hn::Set(kF64, static_cast<double>(length))));
      square_terms = hn::Add(square_terms, hn::Mul(offset, hn::Add(sum, shifted_sum)));
      add_terms(shifted_sum, moments.sums);
    }
    add_terms(square_terms, moments.square_sums);
  });
  return is_safe;
}

// A segment is summed in float, so its length bounds the rounding error.
constexpr size_t kMaxSegmentLength = 256;
constexpr size_t kSegmentCount = kLanes<float>;

// Adds `segment_count` <= kSegmentCount consecutive segments of `length` >= kLanes<float>, one to each line of
// `moments`. The deviations are from an estimate of each segment's mean, which limits cancellation.
template <bool kShifted>
HWY_INLINE void AccumulateSegments(const float* x, size_t segment_count, size_t length, const LineMoments& moments) {
  constexpr size_t kLaneCount = kLanes<float>;
  // The last vector of a segment overlaps the previous one, and the overlap is summed once.
  const auto overlap_mask = LoadPrefixMask<float>((kLaneCount - length % kLaneCount) % kLaneCount);
  const float* segments[kSegmentCount];
  Unroll<kSegmentCount>([&](size_t i) { segments[i] = x + std::min(i, segment_count - 1) * length; });
  const size_t last = length - kLaneCount;
  const auto load = [&](size_t i, size_t offset) { return hn::LoadU(kF32, segments[i] + offset); };
  const auto reduce = [](const Vec<float>* vectors) {
    return ReduceEachVector<float>([&](size_t i) { return vectors[i]; }, kAddOp);
  };

  Vec<float> sums[kSegmentCount], square_sums[kSegmentCount], centers[kSegmentCount];
  auto means = hn::Zero(kF32);
  if constexpr (kShifted) {
    Unroll<kSegmentCount>([&](size_t i) { sums[i] = hn::Add(load(i, 0), load(i, last)); });
    means = hn::Mul(reduce(sums), SplatConstant<0.5F / kLaneCount>());
    centers[0] = hn::Broadcast<0>(means);
    centers[1] = hn::Broadcast<1>(means);
    centers[2] = hn::Broadcast<2>(means);
    centers[3] = hn::Broadcast<3>(means);
  }
  const auto get_deviations = [&](size_t i, Vec<float> values) {
    return kShifted ? hn::Sub(values, centers[i]) : values;
  };
  Unroll<kSegmentCount>([&](size_t i) {
    sums[i] = hn::AndNot(overlap_mask, get_deviations(i, load(i, last)));
    square_sums[i] = hn::Mul(sums[i], sums[i]);
  });
  // With three registers per segment, one loop over all of them would spill.
  constexpr size_t kSegmentsPerLoop = kShifted ? kSegmentCount / 2 : kSegmentCount;
  Unroll<kSegmentCount / kSegmentsPerLoop>([&](size_t loop) __attribute__((always_inline)) {
    HWY_UNROLL(1)
    for (size_t offset = 0; offset < last; offset += kLaneCount) {
      Unroll<kSegmentsPerLoop>([&](size_t segment) {
        const size_t i = loop * kSegmentsPerLoop + segment;
        const auto deviations = get_deviations(i, load(i, offset));
        sums[i] = hn::Add(sums[i], deviations);
        square_sums[i] = hn::Add(square_sums[i], hn::Mul(deviations, deviations));
      });
    }
  });

  const auto is_safe = TryAddFloatSums<kShifted>(means, reduce(sums), reduce(square_sums), length, moments);
  if (HWY_LIKELY(hn::AllTrue(kF32, is_safe))) return;
  const uint32_t safe_bits = GetBitmask(hn::VecFromMask(kF32, is_safe));
  HWY_UNROLL(1)
  for (size_t i = 0; i < segment_count; ++i) {
    if ((safe_bits >> i & 1) != 0) continue;
    AccumulateMoments<float>({x + i * length, VectorizationAxis::kRows, 1, length, 0}, SkipLines(moments, i));
  }
}

// Adds `count` consecutive segments. With `shares_lines`, every group of them adds to the same kSegmentCount lines.
template <bool kShifted>
HWY_NOINLINE void AccumulateSegmentGroups(const float* x, size_t count, size_t length, bool shares_lines,
                                          const LineMoments moments) {
  for (size_t i = 0; i < count; i += kSegmentCount) {
    AccumulateSegments<kShifted>(x + i * length, std::min(kSegmentCount, count - i), length,
                                 SkipLines(moments, shares_lines ? 0 : i));
  }
}

// A short row is one segment. A longer one is split into a multiple of kSegmentCount, and a remainder.
template <bool kShifted>
void AccumulateFloatRows(const LineMatrix<float> matrix, const LineMoments moments) {
  const size_t length = matrix.length;
  if (length <= kMaxSegmentLength) {
    return AccumulateSegmentGroups<kShifted>(matrix.data, matrix.line_count, length, false, moments);
  }
  constexpr size_t kGroupLength = kSegmentCount * kMaxSegmentLength;
  const float* x = matrix.data;
  for (size_t line = 0; line < matrix.line_count; ++line, x += length) {
    double shifts[kSegmentCount];
    double sums[kSegmentCount] = {};
    double square_sums[kSegmentCount] = {};
    std::ranges::fill(shifts, kShifted ? moments.shifts[line] : 0);
    const LineMoments partial{kShifted ? shifts : nullptr, sums, square_sums};
    size_t offset = length - length % kGroupLength;
    if (offset > 0) AccumulateSegmentGroups<kShifted>(x, offset / kMaxSegmentLength, kMaxSegmentLength, true, partial);
    if (const size_t segment_length = (length - offset) / kSegmentCount; segment_length >= 2 * kLanes<float>) {
      AccumulateSegmentGroups<kShifted>(x + offset, kSegmentCount, segment_length, true, partial);
      offset += kSegmentCount * segment_length;
    }
    if (offset < length) {
      AccumulateMoments<float>({x + offset, VectorizationAxis::kRows, 1, length - offset, 0}, partial);
    }
    if constexpr (kShifted)
      moments.sums[line] += ReduceTree<kSegmentCount>([&](size_t i) { return sums[i]; }, std::plus());
    moments.square_sums[line] += ReduceTree<kSegmentCount>([&](size_t i) { return square_sums[i]; }, std::plus());
  }
}

// Fewer rows would not amortize TryAddFloatSums.
constexpr size_t kMinBandHeight = 16;
constexpr size_t kBandHeight = 64;
// A band of wider rows would not stay in the L1 cache.
constexpr size_t kMaxColumnCount = 128;

// Sums each band of a column in float, as AccumulateSegments sums a segment.
template <bool kShifted>
void AccumulateFloatColumns(const LineMatrix<float> matrix, const LineMoments moments) {
  constexpr size_t kStripVectors = 2;
  constexpr size_t kStripLength = kStripVectors * kLanes<float>;
  const size_t stride = matrix.stride;
  for (size_t band = 0, row_count = 0; band < matrix.length; band += row_count) {
    row_count = matrix.length - band < kBandHeight + kMinBandHeight ? matrix.length - band : kBandHeight;
    for (size_t column = 0; column < matrix.line_count; column += kStripLength) {
      const float* strip = matrix.data + band * stride + column;
      Vec<float> centers[kStripVectors], sums[kStripVectors], square_sums[kStripVectors];
      Unroll<kStripVectors>([&](size_t v) {
        const auto load_sample = [&](size_t i) {
          return hn::LoadU(kF32, strip + (2 * i + 1) * row_count / 8 * stride + v * kLanes<float>);
        };
        centers[v] = hn::Mul(ReduceTree<4>(load_sample, kAddOp), SplatConstant<0.25F>());
        sums[v] = square_sums[v] = hn::Zero(kF32);
      });
      const float* x = strip;
      HWY_UNROLL(1)
      for (size_t row = row_count; row > 0; --row, x = HidePointer(x + stride)) {
        Unroll<kStripVectors>([&](size_t v) {
          const auto values = hn::LoadU(kF32, x + v * kLanes<float>);
          const auto deviations = kShifted ? hn::Sub(values, centers[v]) : values;
          sums[v] = hn::Add(sums[v], deviations);
          square_sums[v] = hn::Add(square_sums[v], hn::Mul(deviations, deviations));
        });
      }
      const LineMoments lines = SkipLines(moments, column);
      hn::Mask<Tag<float>> is_added[kStripVectors];
      Unroll<kStripVectors>([&](size_t v) {
        is_added[v] = TryAddFloatSums<kShifted>(centers[v], sums[v], square_sums[v], row_count,
                                                SkipLines(lines, v * kLanes<float>));
      });
      if (HWY_LIKELY(hn::AllTrue(kF32, hn::And(is_added[0], is_added[1])))) continue;

      double exact[2][kStripLength] = {};
      AccumulateMoments<float>({strip, VectorizationAxis::kColumns, kStripLength, row_count, stride},
                               {lines.shifts, exact[0], exact[1]});
      const uint32_t added_bits = GetBitmask(hn::VecFromMask(kF32, is_added[0])) |
                                  GetBitmask(hn::VecFromMask(kF32, is_added[1])) << kLanes<float>;
      HWY_UNROLL(1)
      for (size_t i = 0; i < kStripLength; ++i) {
        if ((added_bits >> i & 1) != 0) continue;
        lines.sums[i] += exact[0][i];
        lines.square_sums[i] += exact[1][i];
      }
    }
  }
}

}  // namespace

void AccumulateFloatMoments(const LineMatrix<float>& x, const LineMoments& moments) {
  const bool is_rows = x.layout == VectorizationAxis::kRows;
  const bool is_supported =
      is_rows ? x.length >= kLanes<float> : x.length >= kMinBandHeight && x.line_count <= kMaxColumnCount;
  if (!is_supported) return AccumulateMoments(x, moments);
  if (is_rows) return (moments.shifts ? AccumulateFloatRows<true> : AccumulateFloatRows<false>)(x, moments);
  (moments.shifts ? AccumulateFloatColumns<true> : AccumulateFloatColumns<false>)(x, moments);
}

}  // namespace tensorlane::inline reduction
