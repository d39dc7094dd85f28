// The two passes of Pillow's convolution filters, each of which rounds to 8 bits. A line is a row in the vertical pass
// and a column in the horizontal pass.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/image/kernels/convolve_columns.h"
#include "ops/image/pillow_filter.h"
#include "ops/image/stage.h"
#include "ops/image/weight_cache.h"

namespace tensorlane::image {

class ConvolutionPass : public Stage {
 public:
  Band Read(IndexRange columns, IndexRange rows) final { return ReadThroughBuffer(columns, rows); }

 protected:
  // Buffers at most `max_line_count` lines of `line_bytes`.
  ConvolutionPass(Stage& input, PixelFormat format, size_t max_width, const PillowFilter& filter, size_t max_line_count,
                  size_t line_bytes);

  // Adds the products of `weights` and the input's `lines`, restricted to `cross_range` on the other axis, to `sums`.
  virtual void AccumulateLines(IndexRange lines, IndexRange cross_range, const WindowWeights* weights,
                               int32_t* sums) = 0;

  // Computes one output line of `line_bytes`, in chunks of `max_tap_count_` input lines.
  void ConvolveLongWindow(size_t output_index, IndexRange cross_range, size_t line_bytes, uint8_t* output);

  Stage& input_;
  PillowFilter filter_;
  size_t max_tap_count_;
  WeightCache weight_cache_;

 private:
  double* chunk_coefficients_;
  WindowWeights* chunk_weights_;
  int32_t* sums_;
};

// Transposes each band, in chunks of columns that fit the L2 cache.
class HorizontalPass final : public ConvolutionPass {
 public:
  // With `prefers_planes`, color rows are planar.
  HorizontalPass(Stage& input, const PillowFilter& filter, size_t max_width, bool prefers_planes);

  void ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) override;

 private:
  // Consecutive windows that are computed from one transposition.
  struct Chunk {
    IndexRange input_columns;
    size_t window_count;
  };

  void AccumulateLines(IndexRange lines, IndexRange cross_range, const WindowWeights* weights, int32_t* sums) override;
  void PlanChunks(IndexRange columns);
  void ReadBand(IndexRange columns, IndexRange rows);
  // Transposes `chunk_columns` of the band that ReadBand has read.
  void TransposeChunk(IndexRange chunk_columns, IndexRange rows);

  size_t max_chunk_width_;
  IndexRange cached_columns_;
  WindowWeights* weights_;
  ColumnWindow* windows_;
  Chunk* chunks_;
  size_t chunk_count_ = 0;
  Band band_{};
  IndexRange band_columns_;
  ColumnPair* column_pairs_;
  uint8_t* transposed_output_;
};

// Buffers the rows that consecutive windows share.
class VerticalPass final : public ConvolutionPass {
 public:
  // No read includes a row past `last_row`.
  VerticalPass(Stage& input, const PillowFilter& filter, size_t max_width, size_t last_row);

  void ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) override;

 private:
  void AccumulateLines(IndexRange lines, IndexRange cross_range, const WindowWeights* weights, int32_t* sums) override;
  // Returns the first of `requested_rows`, which are contiguous.
  const uint8_t* LoadRows(IndexRange requested_rows, IndexRange columns);

  WindowWeights* weights_;  // a slot per output of a period
  size_t input_row_end_;
  size_t row_capacity_;
  IndexRange buffered_columns_;
  IndexRange buffered_rows_;
  uint8_t* row_buffer_;
};

}  // namespace tensorlane::image
