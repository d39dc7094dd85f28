#include "primitives/strided_copy/transpose_matrices.h"

#include <algorithm>
#include <cassert>
#include <cstdint>

#include "primitives/strided_copy/transpose_blocks.h"

namespace tensorlane::inline strided_copy {

void TransposeMatrices(const void* source, size_t matrix_count, size_t row_count, size_t column_count,
                       size_t element_bytes, void* destination) {
  assert((element_bytes == 4 || element_bytes == 8) && row_count >= 2 && column_count >= 2);
  auto* transpose = TransposeBlocks<uint64_t, PartialBlocks::kUnsupported>;
  if (element_bytes == 4) {
    transpose = std::min(row_count, column_count) < kLanes<uint32_t>
                    ? TransposeBlocks<uint32_t, PartialBlocks::kExact>
                    : TransposeBlocks<uint32_t, PartialBlocks::kUnsupported>;
  }
  const MatrixLayout matrix{row_count, column_count, column_count * element_bytes, row_count * element_bytes};
  const size_t matrix_bytes = row_count * column_count * element_bytes;
  for (size_t offset = 0; offset < matrix_count * matrix_bytes; offset += matrix_bytes) {
    transpose(static_cast<uint8_t*>(destination) + offset, static_cast<const uint8_t*>(source) + offset, matrix);
  }
}

}  // namespace tensorlane::inline strided_copy
