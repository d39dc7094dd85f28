#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::inline reduction {

// XORs every 8 bytes with `pattern`. `byte_count` is a multiple of 4, and `destination` may be `source`.
void XorWords(const void* source, size_t byte_count, uint64_t pattern, void* destination);

}  // namespace tensorlane::inline reduction
