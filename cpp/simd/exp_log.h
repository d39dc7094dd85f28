// Vector exp, sigmoid and log for float and double. Highway's own accept every argument, at twice the instructions.
//
// The classes load their constants once, so construct them before a loop. The functions load them on every call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

#include "simd/constants.h"
#include "simd/loops.h"

namespace tensorlane::inline simd {
namespace exp_log {

template <class T>
constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
template <class T>
constexpr int kExponentBias = std::numeric_limits<T>::max_exponent - 1;
// Adding this rounds to an integer, which the sum holds in its low bits.
template <class T>
constexpr T kMagicBias = static_cast<T>(uint64_t{3} << (kFractionBits<T> - 1));

// The coefficients of P, lowest power first, such that 2^r = P(r) / P(-r) for |r| <= 1/2: a minimax fit with relative
// error 4.2e-7 for float, and the [6/6] Pade approximant for double.
template <class T>
constexpr auto kExp2Coefficients = [] {
  if constexpr (sizeof(T) == 4) {
    return std::array{1.0F, 0.346571508F, 0.0399395207F};
  } else {
    std::array<double, 7> coefficients{1};
    for (size_t i = 1; i < coefficients.size(); ++i) {
      const auto power = static_cast<double>(i);
      coefficients[i] = coefficients[i - 1] * std::numbers::ln2 * (7 - power) / (power * (13 - power));
    }
    return coefficients;
  }
}();

// The coefficients of ln m = 2 atanh(s), as a series in s^2 after factoring out s.
template <class T>
constexpr auto kLogCoefficients = [] {
  std::array<T, sizeof(T) == 4 ? 5 : 10> coefficients{};
  for (size_t i = 0; i < coefficients.size(); ++i) coefficients[i] = 2 / static_cast<T>(2 * i + 1);
  return coefficients;
}();

// One vector per element of `kValues`.
template <const auto& kValues>
HWY_INLINE auto LoadCoefficients() {
  return []<size_t... kIndices>(std::index_sequence<kIndices...>) {
    return std::array{SplatConstant<kValues[kIndices]>()...};
  }(std::make_index_sequence<kValues.size()>());
}

// Horner's method on coefficients kFirst, kFirst + kStep, and so on. With `kMonic`, the last one is 1.
template <size_t kFirst, size_t kStep, bool kMonic = false, class V, size_t kCount>
HWY_INLINE V EvaluatePolynomial(const std::array<V, kCount>& coefficients, V x) {
  if constexpr (kFirst + kStep >= kCount) {
    return coefficients[kFirst];
  } else if constexpr (kMonic && kFirst + 2 * kStep >= kCount) {
    return hn::Add(x, coefficients[kFirst]);
  } else {
    return hn::Add(hn::Mul(EvaluatePolynomial<kFirst + kStep, kStep, kMonic>(coefficients, x), x),
                   coefficients[kFirst]);
  }
}

// P divided by its leading coefficient.
template <class T>
constexpr auto kMonicExp2Coefficients = [] {
  auto coefficients = kExp2Coefficients<T>;
  for (T& coefficient : coefficients) coefficient /= kExp2Coefficients<T>.back();
  return coefficients;
}();

// The stages of 2^(t + kShift), for t + kShift <= kExponentBias + 1. One division is cheaper than the terms that a
// polynomial needs without fused multiply-add. `kMonic` saves a multiplication, but the numerator overflows sooner.
template <class T, int kShift, bool kMonic>
class RationalExp2 {
 public:
  struct Reduced {
    Vec<T> power;  // 0 below the normal range, and Infinity above it
    Vec<T> remainder;
  };
  struct Fraction {
    Vec<T> numerator;
    Vec<T> denominator;
  };

  HWY_INLINE Vec<T> Clamp(Vec<T> t) const { return hn::Max(min_exponent_, t); }

  HWY_INLINE Reduced Reduce(Vec<T> clamped) const {
    const auto biased = hn::Add(clamped, magic_bias_);
    const auto power = hn::ShiftLeft<kFractionBits<T>>(hn::BitCast(hn::RebindToUnsigned<Tag<T>>(), biased));
    return {hn::BitCast(Tag<T>(), power), hn::Sub(clamped, hn::Sub(biased, magic_bias_))};
  }

  HWY_INLINE Fraction Approximate(Reduced reduced) const {
    const auto square = hn::Mul(reduced.remainder, reduced.remainder);
    const auto even = EvaluatePolynomial<0, 2, kMonic>(coefficients_, square);
    const auto odd = hn::Mul(EvaluatePolynomial<1, 2>(coefficients_, square), reduced.remainder);
    return {hn::Mul(hn::Add(even, odd), reduced.power), hn::Sub(even, odd)};
  }

 private:
  static constexpr T kOffset = kExponentBias<T> + kShift;

  Vec<T> min_exponent_ = SplatConstant<-kOffset>();
  Vec<T> magic_bias_ = SplatConstant<kMagicBias<T> + kOffset>();
  std::array<Vec<T>, kExp2Coefficients<T>.size()> coefficients_ =
      kMonic ? LoadCoefficients<kMonicExp2Coefficients<T>>() : LoadCoefficients<kExp2Coefficients<T>>();
};

}  // namespace exp_log

// The factor by which ScaledExp's results are too large. It keeps them normal wherever e^x is subnormal.
constexpr double kExpScale = 0x1p64;

// kExpScale * e^(x * multiplier) for x <= 0. The relative error is below (5 + |x * multiplier|) * epsilon.
// Exact at 0 and at -Infinity; NaN propagates.
template <class T>
class ScaledExp : public exp_log::RationalExp2<T, 64, true> {
 public:
  HWY_INLINE ScaledExp() : log2_multiplier_(SplatConstant<std::numbers::log2e_v<T>>()) {}
  // `log2_multiplier` is multiplier * log2(e), positive and finite.
  HWY_INLINE explicit ScaledExp(T log2_multiplier) : log2_multiplier_(hn::Set(Tag<T>(), log2_multiplier)) {}

  // The first stage, for a kernel that pipelines them.
  HWY_INLINE Vec<T> GetExponent(Vec<T> x) const { return this->Clamp(hn::Mul(x, log2_multiplier_)); }

  HWY_INLINE Vec<T> operator()(Vec<T> x) const {
    const auto fraction = this->Approximate(this->Reduce(GetExponent(x)));
    return hn::Div(fraction.numerator, fraction.denominator);
  }

 private:
  Vec<T> log2_multiplier_;
};

// e^x for x <= 0, with ScaledExp's error and gradual underflow.
template <class V, class T = hn::TFromV<V>>
HWY_INLINE V ExpOfNonPositive(V x) {
  return hn::Mul(ScaledExp<T>()(x), SplatConstant<static_cast<T>(1 / kExpScale)>());
}

// 1 / (1 + e^-x) for any x, with ScaledExp's error. Exactly 0.5 at 0, and 0 where e^-x overflows; NaN propagates.
template <class T>
class VectorSigmoid : public exp_log::RationalExp2<T, 0, false> {
  using Base = exp_log::RationalExp2<T, 0, false>;

 public:
  // The stages, for a kernel that pipelines them.
  HWY_INLINE Vec<T> GetExponent(Vec<T> x) const {
    return this->Clamp(hn::Min(max_exponent_, hn::Mul(x, minus_log2e_)));
  }
  HWY_INLINE Base::Fraction Approximate(Base::Reduced reduced) const {
    const auto exp = Base::Approximate(reduced);
    return {exp.denominator, hn::Add(exp.denominator, exp.numerator)};
  }

  HWY_INLINE Vec<T> operator()(Vec<T> x) const {
    const auto fraction = Approximate(this->Reduce(GetExponent(x)));
    return hn::Div(fraction.numerator, fraction.denominator);
  }

 private:
  Vec<T> minus_log2e_ = SplatConstant<-std::numbers::log2e_v<T>>();
  Vec<T> max_exponent_ = SplatConstant<T{exp_log::kExponentBias<T> + 1}>();
};

template <class V, class T = hn::TFromV<V>>
HWY_INLINE V ComputeSigmoid(V x) {
  return VectorSigmoid<T>()(x);
}

// ln x for a positive, finite, normal x, within 3 units in the last place. Exactly 0 at 1; NaN propagates.
template <class V, class T = hn::TFromV<V>>
HWY_INLINE V LogOfNormal(V x) {
  using namespace exp_log;
  const Tag<T> d;
  const hn::RebindToSigned<Tag<T>> di;

  // x = 2^n m, with sqrt(1/2) <= m < sqrt(2).
  const auto bits = hn::BitCast(di, x);
  const auto min_mantissa = hn::BitCast(di, SplatConstant<std::numbers::sqrt2_v<T> / 2>());
  const auto exponent = hn::ShiftRight<kFractionBits<T>>(hn::Sub(bits, min_mantissa));
  const V m = hn::BitCast(d, hn::Sub(bits, hn::ShiftLeft<kFractionBits<T>>(exponent)));
  const V magic_bias = SplatConstant<kMagicBias<T>>();
  const V n = hn::Sub(hn::BitCast(d, hn::Add(exponent, hn::BitCast(di, magic_bias))), magic_bias);

  const V one = SplatConstant<T{1}>();
  const V s = hn::Div(hn::Sub(m, one), hn::Add(m, one));
  const V series = EvaluatePolynomial<0, 1>(LoadCoefficients<kLogCoefficients<T>>(), hn::Mul(s, s));
  const V log = hn::Add(hn::Mul(n, SplatConstant<std::numbers::ln2_v<T>>()), hn::Mul(s, series));
  return hn::Or(log, hn::VecFromMask(d, hn::IsNaN(x)));
}

}  // namespace tensorlane::inline simd
