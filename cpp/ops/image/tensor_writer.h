#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/sink.h"
#include "core/tiles.h"
#include "ops/image/band.h"
#include "ops/image/geometry.h"
#include "ops/image/pixel_options.h"
#include "ops/image/value_converter.h"

namespace tensorlane::image {

// The last step of the pipeline: writes the values of pixels and padding to the tensor, a tile at a time.
class TensorWriter {
 public:
  // For an open, non-empty sink. `is_bgr` is the byte order of the pixels, whose format is `format`.
  TensorWriter(const Geometry& geometry, const PixelOptions& options, const Normalization& normalization,
               PixelFormat format, bool is_bgr, const Sink& sink);

  // Starts a strip of at most kMaxBandWidth tensor columns, and writes its rows that have no content.
  void BeginStrip(IndexRange strip);

  // Writes `rows` of the strip: the pixels of `band`, and the padding on both sides.
  void WriteBand(IndexRange rows, const Band& band) { WriteRows(rows, band.data(), padding_rows_); }

  // Must follow the last write.
  void Flush();

 private:
  void FillTile(size_t plane, const uint8_t* const* rows, size_t height, const uint8_t* padding, uint8_t* output) const;
  // Without `pixel_rows`, the rows are copies of each plane's entry of `padding_rows`.
  void WriteRows(IndexRange rows, const uint8_t* const* pixel_rows, uint8_t* const* padding_rows);

  const Geometry& geometry_;
  size_t width_;
  size_t height_;
  size_t plane_count_;
  size_t values_per_pixel_;  // in one plane
  ValueConverter converter_;
  size_t tile_pixel_count_;
  TileWriter writer_;
  uint8_t* whole_tensor_ = nullptr;  // set if the tensor is a single tile, which Flush commits
  // These three are null if the tensor has no padding.
  uint8_t* pad_pixels_ = nullptr;
  uint8_t* zero_row_ = nullptr;
  uint8_t* padding_rows_[3] = {};  // per plane, a row of the strip: `padValue` in the canvas, and 0 outside it
  IndexRange strip_;
  IndexRange content_;  // relative to the strip
  size_t row_bytes_ = 0;
};

// The part of `range` that lies in `bounds`.
inline IndexRange ClampRange(Range range, IndexRange bounds) {
  return {std::clamp(static_cast<size_t>(range.begin), bounds.begin, bounds.end),
          std::clamp(static_cast<size_t>(range.end), bounds.begin, bounds.end)};
}

}  // namespace tensorlane::image
