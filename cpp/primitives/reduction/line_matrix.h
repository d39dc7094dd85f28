#pragma once

#include <cstddef>

namespace tensorlane::inline reduction {

// The layout in which a kernel receives a block of lines.
enum class VectorizationAxis {
  kRows,     // [line][axis]: a vector holds consecutive elements of one line
  kColumns,  // [axis][line]: a vector holds one element of consecutive lines
};

// Kernels process this many lines at a time, so an array with one element per line is padded to a multiple of it.
constexpr size_t kStripColumns = 16;

// `line_count` lines of `length` elements. Kernels may read past the end of `data` (see kOverreadBytes).
template <class T>
struct LineMatrix {
  const T* data;
  VectorizationAxis layout;
  size_t line_count;
  size_t length;
  size_t stride;  // in kColumns, the distance between consecutive elements of a line; unused in kRows
};

}  // namespace tensorlane::inline reduction
