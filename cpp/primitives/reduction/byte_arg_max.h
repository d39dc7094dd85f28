#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::inline reduction {

// The index of the first maximum in each of `row_count` consecutive rows of `length` >= 1. For int8_t and uint8_t.
// May read past x.
template <class T>
void ArgMaxByteRows(const T* x, size_t row_count, size_t length, int32_t* indices);

}  // namespace tensorlane::inline reduction
