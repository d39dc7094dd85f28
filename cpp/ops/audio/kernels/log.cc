#include "ops/audio/kernels/log.h"

#include <array>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "simd/constants.h"
#include "simd/exp_log.h"
#include "simd/loops.h"
#include "simd/scalar_math.h"

namespace tensorlane::audio {

namespace {

// The dependency chain of one logarithm is too long for the CPU to overlap many, so this is a software pipeline: each
// step runs the three stages on different vectors.
void TransformFloats(const float* x, size_t count, const LogTransform<float>& transform, float* y) {
  // A minimax fit of ln m = 2 atanh(s), in odd powers of s = (m - 1) / (m + 1). The absolute error is 2.1e-8.
  constexpr float kCoefficients[] = {2.00000083F, 0.666441727F, 0.415151321F};
  constexpr int kFractionBits = 23;
  const auto scale = [&](float factor) { return hn::Set(kF32, factor * transform.scale); };
  const std::array coefficients{scale(kCoefficients[0]), scale(kCoefficients[1]), scale(kCoefficients[2])};
  const auto exponent_factor = scale(std::numbers::ln2_v<float>);
  const auto bias = hn::Set(kF32, transform.bias);
  const auto min_input = hn::Set(kF32, transform.min_input);
  const auto offset = hn::Set(kF32, transform.offset);
  const auto min_output = hn::Set(kF32, transform.min_output);

  // input = 2^n m, with sqrt(1/2) <= m < sqrt(2).
  struct Reduced {
    Vec<float> mantissa;
    Vec<float> exponent_term;
  };
  const auto reduce = [&](size_t i) __attribute__((always_inline)) -> Reduced {
    const auto input = hn::Max(min_input, hn::LoadU(kF32, x + i) + bias);
    const auto min_mantissa = hn::BitCast(kI32, SplatConstant<std::numbers::sqrt2_v<float> / 2>());
    const auto bits = hn::BitCast(kI32, input) - min_mantissa;
    const auto mantissa = hn::And(bits, SplatConstant<(1 << kFractionBits) - 1>()) + min_mantissa;
    // 0 for a finite input, and otherwise the input.
    const auto non_finite = hn::Max(hn::Zero(kF32), input - SplatConstant<FLT_MAX>());
    return {hn::BitCast(kF32, mantissa),
            hn::ConvertTo(kF32, hn::ShiftRight<kFractionBits>(bits)) * exponent_factor + non_finite};
  };
  const auto compute_ratio = [](Vec<float> m) __attribute__((always_inline)) {
    const auto one = SplatConstant<1.0F>();
    return (m - one) / (m + one);
  };
  Reduced reduced = reduce(0);
  auto ratio = compute_ratio(reduced.mantissa);
  auto exponent_term = reduced.exponent_term;
  reduced = reduce(kLanes<float>);
  ForEachBlock<kLanes<float>>(count, y, [&](size_t i, float* block) {
    const auto log = ratio * exp_log::EvaluatePolynomial<0, 1>(coefficients, ratio * ratio) + exponent_term;
    hn::StoreU(hn::Max(min_output, log + offset), kF32, block);
    ratio = compute_ratio(reduced.mantissa);
    exponent_term = reduced.exponent_term;
    reduced = reduce(i + 2 * kLanes<float>);
  });
}

void TransformDoubles(const double* x, size_t count, const LogTransform<double>& transform, double* y) {
  ForEachBlock<kLanes<double>>(count, y, [&](size_t i, double* block) {
    const auto input =
        hn::Max(hn::Set(kF64, transform.min_input), hn::LoadU(kF64, x + i) + hn::Set(kF64, transform.bias));
    const auto log =
        hn::IfThenElse(input < SplatConstant<std::numeric_limits<double>::infinity()>(), LogOfFinite(input), input);
    const auto output = log * hn::Set(kF64, transform.scale) + hn::Set(kF64, transform.offset);
    hn::StoreU(hn::Max(hn::Set(kF64, transform.min_output), output), kF64, block);
  });
}

}  // namespace

template <class T>
void ApplyLogTransform(const T* x, size_t count, const LogTransform<T>& transform, T* y) {
  assert(transform.scale > 0);
  if constexpr (sizeof(T) == sizeof(float)) {
    TransformFloats(x, count, transform, y);
  } else {
    TransformDoubles(x, count, transform, y);
  }
}

template <class T>
T FindMaximum(const T* values, size_t count, T initial) {
  constexpr size_t kBlock = 4 * kLanes<T>;
  const Tag<T> d;
  auto maxima = hn::Set(d, initial);
  auto is_ordered = hn::Eq(maxima, maxima);
  size_t i = 0;
  HWY_UNROLL(1)
  for (; i + kBlock <= count; i += kBlock) {
    Vec<T> block[4];
    Unroll<4>([&](size_t j) {
      block[j] = hn::LoadU(d, values + i + j * kLanes<T>);
      is_ordered = hn::And(is_ordered, hn::Eq(block[j], block[j]));
    });
    maxima = hn::Max(maxima, hn::Max(hn::Max(block[0], block[1]), hn::Max(block[2], block[3])));
  }
  T maximum = hn::AllTrue(d, is_ordered) ? hn::ReduceMax(d, maxima) : std::numeric_limits<T>::quiet_NaN();
  HWY_UNROLL(1)
  for (; i < count; ++i) {
    if (values[i] > maximum || std::isnan(values[i])) maximum = values[i];
  }
  return maximum;
}

template void ApplyLogTransform(const float*, size_t, const LogTransform<float>&, float*);
template void ApplyLogTransform(const double*, size_t, const LogTransform<double>&, double*);
template float FindMaximum(const float*, size_t, float);
template double FindMaximum(const double*, size_t, double);

}  // namespace tensorlane::audio
