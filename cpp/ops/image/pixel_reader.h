#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "core/image_layout.h"
#include "core/source.h"
#include "ops/image/geometry.h"
#include "ops/image/pixel_options.h"
#include "ops/image/stage.h"

namespace tensorlane::image {

// The first stage: reads rows of the crop, blends them over the background, and converts them to gray if requested.
// Rows that need no conversion are not copied. Color channels keep the image's byte order.
class PixelReader final : public Stage {
 public:
  PixelReader(const Source& image, const ImageLayout& layout, const Geometry& geometry, const PixelOptions& options,
              size_t max_width);

  Band Read(IndexRange columns, IndexRange rows) override;

  // Reads at most kBandHeight rows, whose indices are in non-decreasing order.
  Band ReadRows(IndexRange columns, std::span<const uint32_t> rows);

  void DeferBlending() override {
    is_blending_deferred_ = blends_ && layout_.channel_count == 4 && format_.pixel_bytes == 4;
  }
  bool ResumeBlending() override { return std::exchange(is_blending_deferred_, false); }

 private:
  Band FetchRows(IndexRange columns, std::span<const uint32_t> rows);
  const uint8_t* ConvertRow(const uint8_t* pixels, size_t width, uint8_t* output);

  const Source& image_;
  const ImageLayout& layout_;
  const uint8_t* pixels_;  // the whole image if it is in WebAssembly memory, else null
  size_t crop_offset_;
  bool blends_;
  bool is_blending_deferred_ = false;
  uint32_t background_ = 0;  // one pixel in the image's byte order
  uint8_t* fetched_rows_;
  uint8_t* color_row_;  // holds a row before its conversion to gray
};

}  // namespace tensorlane::image
