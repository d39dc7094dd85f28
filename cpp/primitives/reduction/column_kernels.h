#pragma once

#include <cstddef>
#include <cstdint>

#include "primitives/reduction/line_matrix.h"

namespace tensorlane::inline reduction {

// Updates each column's first maximum (or first NaN) and its index with `row_count` rows that are `stride` apart, the
// first of which has index `first_row`. With `initialize`, ignores the previous contents of `indices` and `maxima`,
// which are padded to a multiple of kStripColumns. For float, double and int64_t. Returns false only if x has no NaN.
template <class T>
bool ArgMaxColumns(const T* x, size_t stride, size_t row_count, size_t column_count, size_t first_row, bool initialize,
                   int32_t* indices, T* maxima);

}  // namespace tensorlane::inline reduction
