#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/maps/kernels/axis_taps.h"
#include "primitives/matrix_tiles/matrix_tiles.h"

namespace tensorlane::maps {

// The argmax over classes of bilinearly enlarged logits, for one horizontal chunk.
class PrunedArgMax {
 public:
  // No weight of `x` is 0. The planes of consecutive classes are `class_stride` apart.
  PrunedArgMax(const AxisTaps<float>& x, size_t class_count, size_t class_stride);

  // Writes [y.output_count, x.output_count] classes. `logits` is the plane of class 0, from the first input of both
  // axes' taps.
  void FindClasses(MatrixView<const float> logits, const AxisTaps<float>& y, MatrixView<int32_t> classes);

  struct ColumnGroup;
  struct OutputRows;

 private:
  using ClassList = std::span<const int32_t>;

  ClassList SelectClasses(const OutputRows& rows, const ColumnGroup& group);
  void InterpolateGroup(const float* row, ClassList classes, ColumnGroup& group) const;
  void WriteUndecidedGroup(const OutputRows& rows, ColumnGroup& group, int32_t* destination);

  const AxisTaps<float>& x_;
  size_t class_count_;
  size_t class_stride_;
  size_t group_count_;
  ColumnGroup* groups_;  // followed by one that holds only the spare array of logits
  int32_t* all_classes_;
  int32_t* candidates_;
  // The classes that may win in the current rows, between the inputs of the window that ends at `window_end_`.
  int32_t* window_classes_;
  size_t window_class_count_ = 0;
  int32_t window_end_ = 0;
  size_t skipped_window_count_ = 0;  // the windows that are left to skip, after one that pruned little
  // The argmax over classes at each input.
  int32_t* input_winners_;
  float* input_maxima_;
};

}  // namespace tensorlane::maps
