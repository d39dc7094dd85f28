#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ops/image/geometry.h"
#include "ops/image/kernels/weights.h"
#include "ops/image/pixel_reader.h"
#include "ops/image/stage.h"

namespace tensorlane::image {

// OpenCV's INTER_LINEAR, bit-exact: a horizontal pass to 16-bit rows, then a vertical pass to 8 bits.
class LinearResizer final : public Stage {
 public:
  // With `prefers_planes`, color rows are planar if their width changes.
  LinearResizer(PixelReader& reader, const Geometry& geometry, size_t max_width, bool prefers_planes);

  Band Read(IndexRange columns, IndexRange rows) override { return ReadThroughBuffer(columns, rows); }
  void ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) override;

 private:
  static constexpr uint32_t kNoRow = UINT32_MAX;

  void PlanColumns(IndexRange columns);
  // The horizontal pass. Returns false if the row may contain a translucent pixel.
  bool ResizeRow(const uint8_t* pixels, size_t plane_stride, int16_t* output) const;

  PixelReader& reader_;
  const Geometry& geometry_;
  PixelFormat cached_format_;  // of the horizontal pass's results
  double row_step_;
  IndexRange cached_columns_;
  IndexRange input_columns_;
  uint32_t* offsets_;  // of each left tap, in bytes from the start of `input_columns_`
  WeightPair* weights_;
  uint32_t* shuffles_;  // for gray pixels
  bool has_shuffles_ = false;
  uint8_t* planar_row_;  // holds a row before it is interleaved
  // The two most recent results of the horizontal pass, indexed by the parity of the input row.
  std::array<int16_t*, 2> row_cache_;
  std::array<uint32_t, 2> cached_rows_{kNoRow, kNoRow};
};

}  // namespace tensorlane::image
