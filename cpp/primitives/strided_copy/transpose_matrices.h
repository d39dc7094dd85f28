#pragma once

#include <cstddef>

namespace tensorlane::inline strided_copy {

// Transposes `matrix_count` consecutive row-major matrices, at least 2 by 2, of elements of 4 or 8 bytes.
void TransposeMatrices(const void* source, size_t matrix_count, size_t row_count, size_t column_count,
                       size_t element_bytes, void* destination);

}  // namespace tensorlane::inline strided_copy
