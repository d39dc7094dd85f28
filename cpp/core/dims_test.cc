#include "core/dims.h"

#include <gtest/gtest.h>

namespace tensorlane {
namespace {

TEST(DimsTest, ProductCoversAHalfOpenRangeOfAxes) {
  const Dims shape{2, 3, 5, 7};
  EXPECT_EQ(shape.Product(1, 3), 15);
  EXPECT_EQ(shape.Product(2, 2), 1);
  EXPECT_EQ(shape.Count(), 210);
}

TEST(DimsTest, CountSaturatesInsteadOfOverflowing) {
  EXPECT_EQ((Dims{kMaxElements, kMaxElements, kMaxElements}).Count(), kMaxElements + 1);
  EXPECT_EQ((Dims{kMaxElements, kMaxElements, 0}).Count(), 0);
}

TEST(DimsTest, EqualityComparesRankAndSizes) {
  EXPECT_TRUE((Dims{1, 2}) == (Dims{1, 2}));
  EXPECT_FALSE((Dims{1, 2}) == (Dims{1, 3}));
  EXPECT_FALSE((Dims{1, 2}) == (Dims{1, 2, 1}));
}

TEST(DimsDeathTest, PushBackAssertsCapacity) {
  Dims dims;
  for (int i = 0; i < Dims::kCapacity; ++i) dims.push_back(i);
  EXPECT_DEATH_IF_SUPPORTED(dims.push_back(0), "kCapacity");
}

}  // namespace
}  // namespace tensorlane
