// The passes of a separable resize. T is float or double. All may read past their input, and write exactly the
// stated outputs.
#pragma once

#include <cstddef>

#include "core/range.h"
#include "ops/maps/kernels/axis_taps.h"
#include "primitives/matrix_tiles/matrix_tiles.h"

namespace tensorlane::maps {

// Rows by tap index, consecutive from `first_index`.
template <class T>
struct IndexedRows {
  MatrixView<T> rows;
  size_t first_index;

  T* GetRow(size_t index) const { return rows.GetRow(index - first_index); }
};

// Writes the `taps.output_count` outputs of each of `row_count` >= 1 rows, which start at the taps' `input_begin`.
template <class T>
void InterpolateHorizontally(MatrixView<const T> input, size_t row_count, const AxisTaps<T>& taps,
                             MatrixView<T> output);

// Writes a row of `length` elements for each of the `outputs` of `taps`.
template <class T>
void InterpolateVertically(IndexedRows<const T> input, const AxisTaps<T>& taps, BasicRange<size_t> outputs,
                           size_t length, MatrixView<T> output);

// Both passes, for the `outputs` of `y`. Either `y` has one tap, or both axes have two.
template <class T>
void InterpolateBothAxes(IndexedRows<const T> input, const AxisTaps<T>& x, const AxisTaps<T>& y,
                         BasicRange<size_t> outputs, MatrixView<T> output);

}  // namespace tensorlane::maps
