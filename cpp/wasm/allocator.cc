// Only Embind's registration calls `new`, once per field, so a bump allocator replaces the real malloc in every module.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t kArenaBytes = 8192;
alignas(8) uint8_t arena[kArenaBytes];
size_t used_bytes = 0;

}  // namespace

extern "C" void* malloc(size_t bytes) {
  void* block = arena + used_bytes;
  used_bytes += (bytes + 7) / 8 * 8;
  if (used_bytes > kArenaBytes) __builtin_trap();
  return block;
}

extern "C" void free(void*) {}

void* operator new(size_t bytes) { return malloc(bytes); }
void operator delete(void*) noexcept {}
void operator delete(void*, size_t) noexcept {}
