#include "primitives/reduction/axis_maxima.h"

#include <cassert>
#include <cmath>

#include "core/scratch.h"
#include "primitives/reduction/column_kernels.h"
#include "primitives/reduction/row_kernels.h"

namespace tensorlane::inline reduction {

template <class T>
AxisMaxima<T>::AxisMaxima(const ReductionTiling& tiling)
    : tiling_(tiling),
      indices_(Allocate<int32_t>(2 * tiling.max_line_count() + kStripColumns)),
      maxima_(Allocate<T>(2 * tiling.max_line_count() + kStripColumns)) {}

template <class T>
bool AxisMaxima<T>::Find(AxisReader& reader, const ReductionBlock& block, size_t axis_begin) {
  assert(axis_begin < tiling_.axis_length && block.line_count() <= tiling_.max_line_count());
  const size_t line_count = block.line_count();
  bool may_contain_nan = false;
  for (size_t offset = axis_begin; offset < tiling_.axis_length; offset += tiling_.chunk_length) {
    const size_t length = std::min(tiling_.chunk_length, tiling_.axis_length - offset);
    const auto* x = static_cast<const T*>(reader.Read(block, offset, length));
    const bool is_first_chunk = offset == axis_begin;
    if (tiling_.layout == VectorizationAxis::kColumns) {
      may_contain_nan |=
          ArgMaxColumns(x, reader.stride(), length, line_count, offset, is_first_chunk, indices_, maxima_);
    } else if (offset == 0) {
      may_contain_nan |= ArgMaxRows(x, line_count, length, indices_, maxima_);
    } else {
      may_contain_nan |= ArgMaxRows(x, line_count, length, indices_ + line_count, maxima_ + line_count);
      for (size_t line = 0; line < line_count; ++line) {
        const T max = maxima_[line_count + line];
        if (!is_first_chunk && (max <= maxima_[line] || std::isnan(maxima_[line]))) continue;
        maxima_[line] = max;
        indices_[line] = static_cast<int32_t>(offset) + indices_[line_count + line];
      }
    }
  }
  return may_contain_nan;
}

template class AxisMaxima<float>;
template class AxisMaxima<double>;
template class AxisMaxima<int64_t>;

}  // namespace tensorlane::inline reduction
