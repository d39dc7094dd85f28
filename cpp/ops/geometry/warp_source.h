#pragma once

#include <cstdint>

#include "core/image_layout.h"
#include "core/source.h"
#include "ops/geometry/kernels/warp.h"

namespace tensorlane::geometry {

enum class WarpBorder : int32_t { kConstant, kReplicate };

// An image that is extended by its border, and read one box at a time.
class WarpSource {
 public:
  WarpSource(const Source& pixels, const ImageLayout& layout, WarpBorder border, uint8_t pad_value);

  struct ReadCost {
    // The time, as the length of a contiguous copy that takes as long.
    int64_t equivalent_bytes;
    int64_t scratch_bytes;
  };
  ReadCost EstimateReadCost(const PixelBox& box) const;

  // The pixels of `box`, in the image's channel order: in place if possible, else in newly allocated scratch.
  PixelView Read(const PixelBox& box) const;

 private:
  // The pixels of the image that determine those of `box`.
  PixelBox ClipToImage(const PixelBox& box) const;
  // Whether one copy that includes the gaps between the rows of `box` is faster than a copy per row.
  bool ShouldCopyGaps(const PixelBox& box) const;
  PixelView ReadInside(const PixelBox& box) const;

  const Source& pixels_;
  const ImageLayout& layout_;
  WarpBorder border_;
  uint8_t pad_pixel_[4];
};

}  // namespace tensorlane::geometry
