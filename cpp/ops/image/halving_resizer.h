#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/image/pixel_reader.h"
#include "ops/image/stage.h"

namespace tensorlane::image {

// OpenCV's INTER_LINEAR to half the width and height, which is the mean of each 2 x 2 pixels.
class HalvingResizer final : public Stage {
 public:
  HalvingResizer(PixelReader& reader, size_t max_width);

  Band Read(IndexRange columns, IndexRange rows) override { return ReadThroughBuffer(columns, rows); }
  void ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) override;

 private:
  PixelReader& reader_;
};

// Pillow's horizontal bilinear pass to half the width, which needs no transposition.
class HalvingPass final : public Stage {
 public:
  HalvingPass(PixelReader& reader, size_t resized_width, size_t max_width);

  Band Read(IndexRange columns, IndexRange rows) override { return ReadThroughBuffer(columns, rows); }
  void ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) override;

 private:
  PixelReader& reader_;
  size_t resized_width_;
};

}  // namespace tensorlane::image
