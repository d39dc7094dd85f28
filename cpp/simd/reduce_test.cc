#include "simd/reduce.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

namespace tensorlane {
namespace {

std::array<int32_t, 4> GetLanes(Vec<int32_t> vector) {
  std::array<int32_t, 4> lanes{};
  hn::StoreU(vector, kI32, lanes.data());
  return lanes;
}

TEST(ReduceTest, ReduceEachVectorGivesOneLanePerVector) {
  const auto get_vector = [](size_t i) { return hn::Iota(kI32, 10 * static_cast<int32_t>(i)); };
  EXPECT_EQ(GetLanes(ReduceEachVector<int32_t>(get_vector, kAddOp)), (std::array{6, 46, 86, 126}));
  EXPECT_EQ(GetLanes(ReduceEachVector<int32_t>(get_vector, kMaxOp)), (std::array{3, 13, 23, 33}));
  EXPECT_EQ(GetLanes(ReduceTree<3>(get_vector, kAddOp)), (std::array{30, 33, 36, 39}));
}

TEST(ReduceTest, LoadPrefixMaskSetsTheFirstLanes) {
  EXPECT_EQ(GetLanes(LoadPrefixMask<int32_t>(0)), (std::array{0, 0, 0, 0}));
  EXPECT_EQ(GetLanes(LoadPrefixMask<int32_t>(3)), (std::array{-1, -1, -1, 0}));
  EXPECT_EQ(GetLanes(hn::BitCast(kI32, LoadPrefixMask<double>(1))), (std::array{-1, -1, 0, 0}));
}

TEST(ReduceTest, MaxReturnsItsSecondOperandOnNaN) {
  const auto nan = hn::Set(kF32, NAN);
  const auto one = hn::Set(kF32, 1);
  EXPECT_FALSE(HasNaN(kMaxOp(nan, one)));
  EXPECT_TRUE(HasNaN(kMaxOp(one, nan)));
}

}  // namespace
}  // namespace tensorlane
