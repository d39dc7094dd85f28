#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::embeddings {

constexpr size_t kPackOverrunBytes = 3;

// Packs x > 0 into ceil(length / 8) bytes per row, most significant bit first. For float, double, int8_t and uint8_t.
// May read past x, and write kPackOverrunBytes past `packed`.
template <class T>
void PackRows(const T* x, size_t row_count, size_t length, uint8_t* packed);

}  // namespace tensorlane::embeddings
