#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <vector>

#include "ops/geometry/homography.h"
#include "ops/geometry/polygon_mean.h"
#include "ops/geometry/reading_order.h"
#include "ops/geometry/regions.h"
#include "testing/native_host.h"

namespace tensorlane::geometry {
namespace {

// Provides scratch.
class GeometryTest : public ::testing::Test {
  testing::FuzzInput fuzz_{nullptr, 0};
  testing::Call call_{fuzz_};
};

TEST_F(GeometryTest, MapsParallelogramAffinely) {
  const auto maps = MapQuadToRectangle({{{1, 2}, {9, 4}, {8, 8}, {0, 6}}}, 8, 4);
  EXPECT_TRUE(maps && maps->forward.IsAffine() && maps->inverse.IsAffine());
  EXPECT_FALSE(MapQuadToRectangle({{{0, 0}, {4, 0}, {4, 4}, {2, 2}}}, 8, 4));
}

TEST_F(GeometryTest, LabelsRunsThatTouchDiagonallyOrMergeBelow) {
  // Rows of five pixels, least significant bit first: "#.#.#", ".#..#", ".....", "##...".
  const uint32_t mask = 0b00011'00000'10010'10101;
  std::vector<uint32_t> labels;
  for (const geometry::Run& run : LabelRegions(&mask, 5, 4)) labels.push_back(run.first);
  EXPECT_EQ(labels, (std::vector<uint32_t>{0, 0, 2, 0, 2, 5}));
}

TEST_F(GeometryTest, PolygonMeanIsUnchangedByPrefixSums) {
  std::vector<float> values(600);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * 7 % 16);
  values[310] = NAN;
  PolygonMean<float> mean(values.data(), 30, 20);
  const Quad quad{{{-2.5, 6}, {27, -1}, {33, 14.5}, {2, 22}}};
  const double direct_mean = mean.Compute(quad);
  for (int i = 0; i < 10; ++i) EXPECT_EQ(mean.Compute(quad), direct_mean);
}

TEST_F(GeometryTest, CorrectsImpreciseSlopesByAlignment) {
  // Two columns on a page of slope -0.03, whose regions all report -0.015.
  std::vector<TextRegionShape> regions;
  for (const double y : {0, 25, 50, 75}) {
    for (const double x : {0, 700}) regions.push_back({{x, 100 + y - 0.03 * x}, -0.015, 0.03, 8});
  }
  uint32_t expected_index = 0;
  for (const SortEntry& entry : ComputeReadingOrder(regions)) EXPECT_EQ(entry.index, expected_index++);
}

}  // namespace
}  // namespace tensorlane::geometry
