// The blocked transpose, as a template so that a module links only the element sizes that it uses.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include "primitives/strided_copy/transpose_kernels.h"
#include "simd/loops.h"
#include "simd/transpose.h"

namespace tensorlane::inline strided_copy {

// How a matrix with fewer rows or columns than a block is stored.
enum class PartialBlocks : uint8_t {
  kUnsupported,
  kOverrun,  // whole vectors, which overrun into the following destination rows
  kExact,
};

// The last blocks overlap the previous ones. Each strip of source rows fills whole cache lines of the destination.
template <class T, PartialBlocks kPartial>
void TransposeBlocks(uint8_t* destination, const uint8_t* source, const MatrixLayout& matrix) {
  constexpr size_t kSize = kLanes<T>;
  constexpr bool kIsWhole = kPartial == PartialBlocks::kUnsupported;
  constexpr size_t kStripRows = 32;
  const Tag<uint8_t> bytes;
  const size_t row_count = matrix.row_count;
  const size_t column_count = matrix.column_count;
  const size_t source_stride = matrix.source_stride;
  const size_t destination_stride = matrix.destination_stride;
  assert(!kIsWhole || std::min(row_count, column_count) >= kSize);
  const size_t height = kIsWhole ? kSize : std::min(row_count, kSize);
  const size_t width = kIsWhole ? kSize : std::min(column_count, kSize);
  for (size_t strip = 0; strip < row_count; strip += kStripRows) {
    const size_t strip_end = std::min(row_count, strip + kStripRows);
    for (size_t next_column = 0; next_column < column_count; next_column += kSize) {
      const size_t column = std::min(next_column, column_count - width);
      HWY_UNROLL(1)
      for (size_t next_row = strip; next_row < strip_end; next_row += kSize) {
        const size_t row = std::min(next_row, row_count - height);
        const uint8_t* input = source + row * source_stride + column * sizeof(T);
        uint8_t* output = destination + column * destination_stride + row * sizeof(T);
        Vec<T> block[kSize];
        Unroll<kSize>([&](size_t i) {
          block[i] = hn::BitCast(Tag<T>(), hn::LoadU(bytes, input + std::min(i, height - 1) * source_stride));
        });
        TransposeSquare<T>(block);
        Unroll<kSize>([&](size_t i) {
          if (i >= width) return;
          if constexpr (kPartial == PartialBlocks::kExact) {
            hn::StoreN(block[i], Tag<T>(), reinterpret_cast<T*>(output + i * destination_stride), height);
          } else {
            hn::StoreU(hn::BitCast(bytes, block[i]), bytes, output + i * destination_stride);
          }
        });
      }
    }
  }
}

}  // namespace tensorlane::inline strided_copy
