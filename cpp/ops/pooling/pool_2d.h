#pragma once

#include <cstddef>
#include <optional>

#include "ops/pooling/axis.h"

namespace tensorlane::pooling {

// The valid input indices of a window of an undilated axis.
inline Range ClipWindow(const Axis& axis, int64_t window) {
  const int64_t start = axis.GetWindowStart(window);
  return {std::max<int64_t>(start, 0), std::min(start + axis.kernel_size, axis.input_size)};
}

// An undilated 1-D or 2-D pooling of [plane_count, rows, columns, channel_count].
struct Pool2d {
  size_t plane_count;
  Axis rows;
  Axis columns;
  size_t channel_count;
};

// Maps the merged axes of a plan, or of any of its tiles, to a Pool2d.
struct Pool2dLayout {
  // Empty unless `axes` is an identity axis, one or two undilated pooled axes, and optionally another identity axis.
  static std::optional<Pool2dLayout> Match(const Axes& axes);

  Pool2d Apply(const Axes& axes) const;

  bool has_rows;
  bool has_channels;
};

}  // namespace tensorlane::pooling
