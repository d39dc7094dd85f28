// Implemented in cpp/simd.
#pragma once

#include <cstddef>

namespace tensorlane::inline core {

// Copies `row_count` rows of `row_bytes`. Strides are in bytes, and source and destination must not overlap.
void CopyRows(void* destination, size_t destination_stride, const void* source, size_t source_stride, size_t row_bytes,
              size_t row_count);

// Writes `count` copies of an element of `element_bytes`: 1, 2, 4 or 8.
void FillElements(void* destination, size_t count, const void* element, size_t element_bytes);

}  // namespace tensorlane::inline core
