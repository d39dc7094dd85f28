// The order of the arithmetic is Pillow's: the last bit of a pixel depends on it.
#include "ops/image/kernels/weights.h"

#include <array>
#include <cassert>
#include <numbers>

#include "ops/image/kernels/bytes.h"

namespace tensorlane::image {
namespace {

// The Taylor series of sin(t) / t in t^2, highest degree first. It is accurate to 1e-17 for t up to pi.
constexpr auto kSincSeries = [] {
  std::array<double, 14> series{};
  double term = 1;
  for (size_t i = 0; i < series.size(); ++i) {
    series[series.size() - 1 - i] = term;
    term /= -static_cast<double>((2 * i + 2) * (2 * i + 3));
  }
  return series;
}();

// Keys' cubic with a = -0.5.
HWY_INLINE Vec<double> EvaluateCubic(Vec<double> x) {
  const auto one = SplatConstant<1.0>();
  const auto inner = hn::MulAdd(hn::Mul(hn::MulSub(SplatConstant<1.5>(), x, SplatConstant<2.5>()), x), x, one);
  const auto quadratic = hn::MulAdd(hn::Sub(x, SplatConstant<5.0>()), x, SplatConstant<8.0>());
  const auto outer = hn::Mul(hn::MulSub(quadratic, x, SplatConstant<4.0>()), SplatConstant<-0.5>());
  return hn::IfThenElse(hn::Lt(x, one), inner, hn::IfThenElseZero(hn::Lt(x, SplatConstant<2.0>()), outer));
}

// sinc(x) * sinc(x / 3). With t = pi * x / 3 and q = sin(t) / t, the triple-angle formula gives q^2 (1 - 4/3 t^2 q^2).
// That is within 1e-15 of the two calls of sin in Pillow, which is 2^-28 of a weight's last bit.
HWY_INLINE Vec<double> EvaluateLanczos(Vec<double> x) {
  const auto angle = hn::Mul(x, SplatConstant<std::numbers::pi / 3>());
  const auto angle_squared = hn::Mul(angle, angle);
  auto sinc = hn::Zero(kF64);
  HWY_UNROLL(1)
  for (const double& term : kSincSeries) sinc = hn::MulAdd(sinc, angle_squared, hn::Set(kF64, term));
  const auto sinc_squared = hn::Mul(sinc, sinc);
  const auto ratio = hn::MulAdd(hn::Mul(angle_squared, sinc_squared), SplatConstant<-4.0 / 3>(), SplatConstant<1.0>());
  return hn::IfThenElseZero(hn::Lt(x, SplatConstant<3.0>()), hn::Mul(sinc_squared, ratio));
}

bool IsHalving(const WindowWeights::SplitPair* pairs) {
  constexpr int kEighth = 1 << (kHighWeightBits - 3);
  return pairs[0].high.first == kEighth && pairs[0].high.second == 3 * kEighth && pairs[1].high.first == 3 * kEighth &&
         pairs[1].high.second == kEighth;
}

// Moves both weights into their low parts if they fit. Returns whether the high parts are now 0.
HWY_INLINE bool ClearHighParts(WindowWeights::SplitPair& pair, WeightPattern pattern) {
  if (pattern != WeightPattern::kGeneral) return LoadWord(&pair.high) == 0;
  if (pair.high.first != static_cast<int8_t>(pair.high.first) ||
      pair.high.second != static_cast<int8_t>(pair.high.second)) {
    return false;
  }
  pair.low = {static_cast<int16_t>(pair.high.first << kLowWeightBits | pair.low.first),
              static_cast<int16_t>(pair.high.second << kLowWeightBits | pair.low.second)};
  pair.high = {};
  return true;
}

}  // namespace

double EvaluateKernel(const FilterKernel& kernel, IndexRange inputs, bool has_leading_zero, double sum,
                      double* coefficients) {
  static constexpr double kLaneIndices[] = {-1, 0, 1};
  const KernelShape shape = kernel.shape;
  const auto center = hn::Set(kF64, kernel.center);
  const auto inverse_scale = hn::Set(kF64, kernel.inverse_scale);
  const auto begin = hn::Set(kF64, static_cast<int32_t>(inputs.begin));
  const auto end = hn::Set(kF64, static_cast<int32_t>(inputs.end));
  auto index = hn::Add(begin, LoadConstant(kLaneIndices + (has_leading_zero ? 0 : 1)));
  const double* coefficients_end = coefficients + inputs.size() + (has_leading_zero ? 1 : 0);
  HWY_UNROLL(1)
  for (; coefficients < coefficients_end; coefficients += 2, index = hn::Add(index, SplatConstant<2.0>())) {
    const auto x = hn::Abs(hn::Mul(hn::Add(hn::Sub(index, center), SplatConstant<0.5>()), inverse_scale));
    auto values = hn::Max(hn::Sub(SplatConstant<1.0>(), x), hn::Zero(kF64));
    if (shape != KernelShape::kTriangle) values = shape == KernelShape::kCubic ? EvaluateCubic(x) : EvaluateLanczos(x);
    values = hn::IfThenElseZero(hn::Lt(index, end), hn::IfThenElseZero(hn::Ge(index, begin), values));
    hn::StoreU(values, kF64, coefficients);
    sum = sum + hn::GetLane(values) + hn::ExtractLane(values, 1);
  }
  return sum;
}

bool QuantizeWeights(const double* coefficients, size_t count, double sum, WindowWeights* weights) {
  static_assert(kLowWeightBits == 8);
  assert(count > 0 && count <= kMaxBandWidth + 1);
  static constexpr uint8_t kSplitIndices[kVectorBytes] = {1, 2, 9, 10, 0, kZeroIndex, 8, kZeroIndex};
  const auto split_indices = LoadConstant(kSplitIndices);
  const auto divisor = hn::Set(kF64, sum == 0 ? 1 : sum);
  WindowWeights::SplitPair* pair = weights->GetPairs();
  auto all_bits = hn::Zero(kU8);
  auto max_error = hn::Zero(kF64);
  HWY_UNROLL(1)
  for (size_t i = 0; i < count; i += 2) {
    const auto normalized = hn::Div(hn::LoadU(kF64, coefficients + i), divisor);
    const auto scaled = hn::Mul(normalized, SplatConstant<double{1 << kWeightBits}>());
    const auto signed_half = hn::Or(hn::And(scaled, SplatConstant<-0.0>()), SplatConstant<0.5>());
    const auto rounded = hn::Trunc(hn::Add(scaled, signed_half));
    max_error = hn::Max(max_error, hn::AbsDiff(scaled, rounded));
    // The addition leaves the integer in the low bits.
    const auto integers = hn::Add(rounded, SplatConstant<0x1.8p52>());
    const auto split = ShuffleBytes(hn::BitCast(kU8, integers), split_indices);
    all_bits = hn::Or(all_bits, split);
    hn::StoreU(hn::LowerHalf(split), hn::Full64<uint8_t>(), reinterpret_cast<uint8_t*>(pair++));
  }
  auto pattern = WeightPattern::kGeneral;
  if (hn::ExtractLane(hn::BitCast(kI32, all_bits), 1) == 0) {
    pattern = count == 4 && IsHalving(weights->GetPairs()) ? WeightPattern::kHalving : WeightPattern::kNoLowBits;
  }
  const auto pair_count = static_cast<uint16_t>((count + 1) / 2);
  uint16_t begin = 0;
  uint16_t end = pair_count;
  while (begin < end && ClearHighParts(weights->GetPairs()[begin], pattern)) ++begin;
  while (begin < end && ClearHighParts(weights->GetPairs()[end - 1], pattern)) --end;
  *weights = {pair_count, begin, static_cast<uint16_t>(end - begin), pattern};
  return hn::AllTrue(kF64, hn::Lt(max_error, SplatConstant<0.5 - 0x1p-11>()));
}

}  // namespace tensorlane::image
