#pragma once

#include <cstddef>
#include <cstdint>

#include "primitives/strided_copy/strided_layout.h"
#include "primitives/strided_copy/transpose_kernels.h"

namespace tensorlane::inline strided_copy {

// Transposes one matrix at each index of `batch`. Returns false, and writes nothing, if no vector kernel supports the
// matrix's shape.
bool TryTransposeStrided(uint8_t* destination, const uint8_t* source, const MatrixLayout& matrix,
                         const StridedLayout& batch, size_t element_bytes);

}  // namespace tensorlane::inline strided_copy
