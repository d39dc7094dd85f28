// Keys' cubic convolution with a = -0.75, as in OpenCV and PyTorch. Pillow's bicubic filter has a = -0.5.
#pragma once

#include <array>

#include "simd/constants.h"
#include "simd/loops.h"

namespace tensorlane::inline interpolation {

// For each lane of `fraction` = position - floor(position), the weights of samples floor(position) - 1 to
// floor(position) + 2. They are exactly {0, 1, 0, 0} where `fraction` is 0. The lanes are float or double.
template <class V, class T = hn::TFromV<V>>
HWY_INLINE std::array<V, 4> ComputeCubicWeights(V fraction) {
  const V complement = hn::Sub(SplatConstant<T{1}>(), fraction);
  const V product = hn::Mul(fraction, complement);
  const V outer = hn::Mul(product, SplatConstant<T{-0.75}>());
  // An inner weight is the linear weight w plus fraction * complement * (1.25 w - 0.25).
  const V slope = hn::Mul(product, SplatConstant<T{1.25}>());
  const V intercept = hn::Mul(product, SplatConstant<T{-0.25}>());
  return {hn::Mul(outer, complement), hn::Add(complement, hn::Add(hn::Mul(slope, complement), intercept)),
          hn::Add(fraction, hn::Add(hn::Mul(slope, fraction), intercept)), hn::Mul(outer, fraction)};
}

// The number of fractional bits of the fixed-point weights.
constexpr int kCubicWeightBits = 14;

// The same for eight fixed-point fractions. The weights are within two units of exact, and their sum is exactly 1.
HWY_INLINE std::array<Vec<int16_t>, 4> ComputeFixedCubicWeights(Vec<int16_t> fraction) {
  const auto complement = hn::Sub(SplatConstant<int16_t{1 << kCubicWeightBits}>(), fraction);
  const auto factor = hn::ShiftLeft<15 - kCubicWeightBits>(fraction);
  const auto product = hn::MulFixedPoint15(complement, factor);
  // The product times the fraction, and times the complement.
  const auto right = hn::MulFixedPoint15(product, factor);
  const auto left = hn::Sub(product, right);
  const auto right_quarter = hn::ShiftRight<2>(right);
  const auto left_quarter = hn::ShiftRight<2>(left);
  return {hn::Sub(left_quarter, left), hn::Sub(hn::Add(complement, left), right_quarter),
          hn::Sub(hn::Add(fraction, right), left_quarter), hn::Sub(right_quarter, right)};
}

}  // namespace tensorlane::inline interpolation
