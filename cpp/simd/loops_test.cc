#include "simd/loops.h"

#include <gtest/gtest.h>

#include <array>
#include <numeric>
#include <vector>

#include "simd/constants.h"
#include "simd/transpose.h"

namespace tensorlane {
namespace {

TEST(LoopsTest, ForEachBlockWritesNothingPastTheOutput) {
  for (size_t count = 0; count < 14; ++count) {
    std::vector<int32_t> actual(count + 4, -1);
    std::vector<int32_t> expected = actual;
    std::iota(expected.begin(), expected.begin() + count, 0);
    ForEachBlock<4>(count, actual.data(), [](size_t i, int32_t* block) { hn::StoreU(hn::Iota(kI32, i), kI32, block); });
    ASSERT_EQ(actual, expected);
  }
}

TEST(LoopsTest, StoreNarrowedSaturates) {
  std::array<int8_t, 16> actual{};
  StoreNarrowed(actual.data(), [](size_t i) { return hn::Set(kI32, std::array{-70000, -5, 127, 128}[i]); });
  for (size_t i = 0; i < actual.size(); ++i) EXPECT_EQ(actual[i], (std::array{-128, -5, 127, 127}[i / 4]));
}

TEST(ConstantsTest, SplatConstantFillsEveryLaneOfItsType) {
  EXPECT_TRUE(hn::AllTrue(kF32, hn::Eq(SplatConstant<0.5F>(), hn::Set(kF32, 0.5F))));
  const Tag<uint8_t> bytes;
  EXPECT_TRUE(hn::AllTrue(bytes, hn::Eq(SplatConstant<uint8_t{15}>(), hn::Set(bytes, 15))));
}

TEST(TransposeTest, TransposeSquareSwapsRowsAndColumns) {
  const Tag<uint16_t> d;
  Vec<uint16_t> rows[8];
  for (int row = 0; row < 8; ++row) rows[row] = hn::Iota(d, 8 * row);
  TransposeSquare<uint16_t>(rows);
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 8; ++column) EXPECT_EQ(hn::ExtractLane(rows[row], column), 8 * column + row);
  }
}

}  // namespace
}  // namespace tensorlane
