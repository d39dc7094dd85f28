#include "core/validation.h"

#include <gtest/gtest.h>

#include "testing/native_host.h"

namespace tensorlane {
namespace {

class ValidationTest : public ::testing::Test {
 protected:
  // Errors are allocated in the scratch of a call.
  testing::FuzzInput fuzz{nullptr, 0};
  testing::Call call{fuzz};
};

Expected<int> Halve(int value) {
  TL_TRY(RequireAtLeast("value", value, 0));
  TL_REQUIRE(value % 2 == 0, "value must be even, received {}", value);
  return value / 2;
}

Expected<int> Quarter(int value) {
  TL_ASSIGN_OR_RETURN(half, Halve(value));
  return Halve(half);
}

TEST_F(ValidationTest, ResolveAxisCountsNegativeAxesFromTheEnd) {
  int32_t axis = -3;
  ASSERT_TRUE(ResolveAxis(3, &axis).ok());
  EXPECT_EQ(axis, 0);
  for (int32_t invalid_axis : {-4, 3}) EXPECT_FALSE(ResolveAxis(3, &invalid_axis).ok());
}

TEST_F(ValidationTest, LimitsApplyToRankCountAndEachSize) {
  EXPECT_TRUE(CountWithinLimits({kMaxElements}) == size_t{kMaxElements});
  EXPECT_FALSE(CountWithinLimits({kMaxElements, 2}).has_value());
  EXPECT_FALSE(CountWithinLimits({kMaxElements + 1, 0}).has_value());
  EXPECT_FALSE(CountWithinLimits({1, 1, 1, 1, 1, 1, 1, 1, 1}).has_value());
}

TEST_F(ValidationTest, ErrorsPropagateWithTheirArguments) {
  EXPECT_EQ(Quarter(12), 3);
  const Expected<int> result = Quarter(6);
  ASSERT_FALSE(result.has_value());
  EXPECT_STREQ(result.error()->format, "value must be even, received {}");
  ASSERT_EQ(result.error()->argument_count, 1);
  EXPECT_EQ(result.error()->arguments[0].value, 3);
  EXPECT_FALSE(Quarter(-4).has_value());
}

}  // namespace
}  // namespace tensorlane
