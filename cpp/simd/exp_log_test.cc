#include "simd/exp_log.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace tensorlane {
namespace {

template <class T>
class ExpLogTest : public ::testing::Test {
 protected:
  using Limits = std::numeric_limits<T>;

  static T Exp(T x) { return hn::GetLane(ExpOfNonPositive(hn::Set(Tag<T>(), x))); }
  static T Log(T x) { return hn::GetLane(LogOfNormal(hn::Set(Tag<T>(), x))); }
  static T Sigmoid(T x) { return hn::GetLane(ComputeSigmoid(hn::Set(Tag<T>(), x))); }

  static bool IsWithin(T actual, long double expected, long double epsilon_count, T absolute_error) {
    return std::abs(actual - expected) <= epsilon_count * Limits::epsilon() * std::abs(expected) + absolute_error;
  }
};

using FloatTypes = ::testing::Types<float, double>;
TYPED_TEST_SUITE(ExpLogTest, FloatTypes);

TYPED_TEST(ExpLogTest, ErrorsAreWithinTheStatedBounds) {
  using Limits = std::numeric_limits<TypeParam>;
  for (int step = -20000; step <= 20000; ++step) {
    const auto x = static_cast<TypeParam>(1e-10 * step * step * step);
    const long double exp = std::exp(static_cast<long double>(x));
    ASSERT_TRUE(x > 0 || this->IsWithin(this->Exp(x), exp, 5 - x, Limits::denorm_min())) << x;
    ASSERT_TRUE(this->IsWithin(this->Sigmoid(x), exp / (1 + exp), 5 + std::abs(x), Limits::min())) << x;
    if (const auto y = static_cast<TypeParam>(exp); std::isnormal(y)) {
      ASSERT_TRUE(this->IsWithin(this->Log(y), std::log(static_cast<long double>(y)), 3, 0)) << y;
    }
  }
}

TYPED_TEST(ExpLogTest, SpecialValuesAreExact) {
  EXPECT_EQ(this->Exp(0), 1);
  EXPECT_EQ(this->Exp(-INFINITY), 0);
  EXPECT_EQ(this->Log(1), 0);
  EXPECT_EQ(this->Sigmoid(0), 0.5);
  EXPECT_EQ(this->Sigmoid(-INFINITY), 0);
  EXPECT_EQ(this->Sigmoid(INFINITY), 1);
  EXPECT_TRUE(std::isnan(this->Exp(NAN)) && std::isnan(this->Log(NAN)) && std::isnan(this->Sigmoid(NAN)));
}

}  // namespace
}  // namespace tensorlane
