#pragma once

#include <cstddef>

namespace tensorlane::scores {

// For float and double. May read past x.
template <class T>
void ApplySigmoid(const T* x, size_t count, T* y);

}  // namespace tensorlane::scores
