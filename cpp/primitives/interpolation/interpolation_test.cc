#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <tuple>

#include "primitives/interpolation/cubic_weights.h"
#include "primitives/interpolation/linear_taps.h"

namespace tensorlane {
namespace {

template <class T>
std::tuple<int32_t, int32_t, double> ComputeTapTuple(T position, int32_t size) {
  const auto [first, second, fraction] = ComputeLinearTaps(position, size);
  return {first, second, fraction};
}

double EvaluateKeysKernel(double distance) {
  constexpr double kA = -0.75;
  const double x = std::abs(distance);
  return x <= 1 ? ((kA + 2) * x - (kA + 3)) * x * x + 1 : ((kA * x - 5 * kA) * x + 8 * kA) * x - 4 * kA;
}

TEST(LinearTapsTest, SplitsPositionIntoIndexAndFraction) {
  EXPECT_EQ(ComputeTapTuple(2.25F, 5), std::tuple(2, 3, 0.25));
  EXPECT_EQ(ComputeTapTuple(3.0, 5), std::tuple(3, 4, 0.0));
}

TEST(LinearTapsTest, ClampsPositionToAxis) {
  EXPECT_EQ(ComputeTapTuple(-0.5F, 5), std::tuple(0, 1, 0.0));
  EXPECT_EQ(ComputeTapTuple(4.5F, 5), std::tuple(4, 4, 0.0));
  EXPECT_EQ(ComputeTapTuple(-1e300, 1), std::tuple(0, 0, 0.0));
  EXPECT_EQ(ComputeTapTuple(0x1p31F, INT32_MAX), std::tuple(INT32_MAX - 1, INT32_MAX - 1, 0.0));
}

TEST(CubicWeightsTest, MatchesKeysKernel) {
  for (int step = 0; step < 64; ++step) {
    const double fraction = step / 64.0;
    const auto weights = ComputeCubicWeights(hn::Set(kF64, fraction));
    const auto float_weights = ComputeCubicWeights(hn::Set(kF32, static_cast<float>(fraction)));
    for (int tap = 0; tap < 4; ++tap) {
      const double expected = EvaluateKeysKernel(tap - 1 - fraction);
      EXPECT_NEAR(hn::GetLane(weights[tap]), expected, step == 0 ? 0 : 1e-15);
      EXPECT_NEAR(hn::GetLane(float_weights[tap]), expected, step == 0 ? 0 : 2e-7);
    }
  }
}

TEST(CubicWeightsTest, FixedPointIsWithinTwoUnitsAndSumsToOne) {
  constexpr int kOne = 1 << kCubicWeightBits;
  for (int fraction = 0; fraction < kOne; ++fraction) {
    const auto weights = ComputeFixedCubicWeights(hn::Set(Tag<int16_t>(), static_cast<int16_t>(fraction)));
    int sum = 0;
    for (int tap = 0; tap < 4; ++tap) {
      const double expected = kOne * EvaluateKeysKernel(tap - 1 - static_cast<double>(fraction) / kOne);
      EXPECT_NEAR(hn::GetLane(weights[tap]), expected, fraction == 0 ? 0 : 2);
      sum += hn::GetLane(weights[tap]);
    }
    EXPECT_EQ(sum, kOne);
  }
}

}  // namespace
}  // namespace tensorlane
