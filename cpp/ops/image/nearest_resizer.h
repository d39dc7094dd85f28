#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/image/geometry.h"
#include "ops/image/pixel_reader.h"
#include "ops/image/stage.h"

namespace tensorlane::image {

// The input indices of Pillow's NEAREST on one axis. Pillow adds the step once per output, and the accumulated
// rounding error decides ties.
class NearestIndexer {
 public:
  explicit NearestIndexer(const AxisGeometry& axis);

  // Fills `indices` for the consecutive outputs that start at `first_output`.
  void ComputeIndices(size_t first_output, std::span<uint32_t> indices);

 private:
  void SeekToOutput(size_t output);

  int64_t input_size_;
  double step_;
  size_t output_ = 0;
  double position_;  // of `output_`
};

class NearestResizer final : public Stage {
 public:
  NearestResizer(PixelReader& reader, const Geometry& geometry, size_t max_width);

  Band Read(IndexRange columns, IndexRange rows) override;

 private:
  void ComputeColumnOffsets(IndexRange columns);

  PixelReader& reader_;
  bool is_width_resized_;
  NearestIndexer column_indexer_;
  NearestIndexer row_indexer_;
  IndexRange cached_columns_;
  IndexRange input_columns_;
  uint32_t* offsets_;  // in bytes from the start of `input_columns_`
};

}  // namespace tensorlane::image
