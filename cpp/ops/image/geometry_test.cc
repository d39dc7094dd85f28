#include "ops/image/geometry.h"

#include <gtest/gtest.h>

namespace tensorlane::image {
namespace {

ImageLayout CreateLayout(int32_t width, int32_t height) { return {width, height, 1, width, false, false}; }

TEST(PlanGeometry, RoundsAndClipsTheCrop) {
  GeometryOptions options;
  options.crop = CropBox{.x = 0.5, .y = -2, .width = 1.9, .height = 100};
  const Geometry geometry = PlanGeometry(CreateLayout(5, 4), options).value();
  EXPECT_EQ(geometry.x.crop_begin, 1);
  EXPECT_EQ(geometry.x.cropped_size, 1);
  EXPECT_EQ(geometry.y.crop_begin, 0);
  EXPECT_EQ(geometry.y.cropped_size, 4);
}

TEST(PlanGeometry, RoundsTiesToEven) {
  GeometryOptions options;
  options.multiple_of = 8;
  options.center_crop = Size{.width = 15, .height = 13};
  const Geometry geometry = PlanGeometry(CreateLayout(12, 20), options).value();
  EXPECT_EQ(geometry.x.resized_size, 16);
  EXPECT_EQ(geometry.y.resized_size, 16);
  EXPECT_EQ(geometry.x.offset, 0);
  EXPECT_EQ(geometry.y.offset, -2);
}

TEST(PlanProcessorGeometry, PadsACropLargerThanTheImage) {
  ProcessorGeometryOptions options{};
  options.resized_size = {.width = 4, .height = 9};
  options.crop_size = Size{.width = 7, .height = 6};
  options.size_divisor = 5;
  const Geometry geometry = PlanProcessorGeometry(CreateLayout(2, 2), options).value();
  EXPECT_EQ(geometry.x.content, (Range{3, 7}));
  EXPECT_EQ(geometry.x.canvas, (Range{1, 8}));
  EXPECT_EQ(geometry.y.content, (Range{2, 8}));
  EXPECT_EQ(geometry.y.offset, 1);
  EXPECT_EQ(geometry.y.tensor_size, 10);
}

}  // namespace
}  // namespace tensorlane::image
