#pragma once

#include <cstddef>
#include <cstdint>

#include "core/range.h"
#include "core/scratch.h"
#include "ops/maps/kernels/axis_sampler.h"
#include "ops/maps/kernels/interpolate.h"
#include "primitives/matrix_tiles/matrix_tiles.h"

namespace tensorlane::maps {

// Consecutive output rows of the current vertical chunk, and the input rows that they read. Both are relative to the
// chunk.
struct Band {
  BasicRange<size_t> outputs;
  BasicRange<size_t> inputs;
};

struct BandLimits {
  size_t max_output_count;
  size_t max_input_count;  // at least the tap count
  bool ends_at_unused_rows;
};

// The longest band within `limits` that starts at output `begin` of `y`.
template <class T>
Band FindBand(const AxisTaps<T>& y, size_t begin, const BandLimits& limits);

// Whether `reader` returns memory that is probably in cache: a tile that it has just written, or a small tensor.
inline bool ReadsCachedMemory(const UntypedMatrixReader& reader, const Source& source) {
  return !reader.IsInPlace() || source.count() * GetElementSize(source.dtype()) <= 64 * kTileBytes;
}

// Resizes a plane one band at a time, with the current chunks of two samplers. T is float or double.
template <class T>
class BandResizer {
 public:
  BandResizer(const ResizeGeometry& geometry, const AxisSampler<T>& x, const AxisSampler<T>& y, bool is_input_cached);

  // Must precede a band of another plane or chunk.
  void ClearCache() { buffered_rows_ = {}; }
  // `input` starts at row `band.inputs.begin` and at the horizontal chunk's first input.
  void ResizeBand(const Band& band, MatrixView<const T> input, MatrixView<T> output);
  // ResizeBand on `plane_count` new planes, whose bands start `input_step` and `output_step` rows apart.
  void ResizeBands(const Band& band, size_t plane_count, MatrixView<const T> input, size_t input_step,
                   MatrixView<T> output, size_t output_step);

 private:
  void ResizeVerticalFirst(BasicRange<size_t> outputs, IndexedRows<const T> input, MatrixView<T> output) const;
  void ResizeHorizontalFirst(BasicRange<size_t> outputs, IndexedRows<const T> input, MatrixView<T> output);

  const AxisTaps<T>& x_;
  const AxisTaps<T>& y_;
  PassOrder order_;
  bool skips_rows_;
  // The first pass's rows.
  MatrixView<T> buffer_;
  size_t buffer_row_count_;
  BasicRange<size_t> buffered_rows_{};  // the horizontally interpolated inputs in `buffer_`, which the next band reuses
};

}  // namespace tensorlane::maps
