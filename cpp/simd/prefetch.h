#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::inline simd {

constexpr size_t kCacheLineBytes = 64;

// Loads the cache line at `address` + `offset`. WebAssembly has no prefetch instruction, so this is an unused load,
// which traps unless the address is within the memory.
[[gnu::always_inline]] inline void PrefetchLine(uintptr_t address, size_t offset) {
#ifdef __EMSCRIPTEN__
  static_cast<void>(reinterpret_cast<const volatile uint8_t*>(address)[offset]);
#else
  __builtin_prefetch(reinterpret_cast<const void*>(address + offset));  // NOLINT(performance-no-int-to-ptr)
#endif
}

}  // namespace tensorlane::inline simd
