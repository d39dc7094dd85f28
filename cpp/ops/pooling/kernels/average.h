// Element-wise arithmetic for average pooling. `dtype` is float32 or float64.
#pragma once

#include <cstddef>

#include "core/dtype.h"

namespace tensorlane::pooling {

// Returns true if every sum is finite.
bool DivideSums(const void* sums, const void* divisors, DType dtype, size_t count, void* quotients);

// `products` may equal `values`.
void MultiplyByScalar(const void* values, double factor, DType dtype, size_t count, void* products);

}  // namespace tensorlane::pooling
