// Memory that lasts for one call. Ops use nothing else: no `new`, no standard containers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/host.h"

#ifndef TENSORLANE_TILE_BYTES
#define TENSORLANE_TILE_BYTES (64 * 1024)
#endif

namespace tensorlane::inline core {

// The bytes of a JavaScript-heap array that a driver should process at a time.
constexpr size_t kTileBytes = TENSORLANE_TILE_BYTES;

// Scratch and tensors may be read, never written, this far past their end, so a kernel's last loads need no mask.
// The contents there are arbitrary, and must not affect a result.
constexpr size_t kOverreadBytes = 256;

// Uninitialized, 64-byte aligned, and never null.
template <class T>
T* Allocate(uint64_t count) {
  // Larger than any memory, and small enough that the byte count cannot overflow.
  constexpr uint64_t kMaxCount = uint64_t{1} << 40;
  return static_cast<T*>(host::Allocate(std::min(count, kMaxCount) * sizeof(T)));
}

// Restores the scratch stack pointer on destruction. A failed `Status` points into scratch, so do not call `Allocate`
// while one is propagating.
class ScratchScope {
 public:
  ScratchScope() : mark_(host::MarkScratch()) {}
  ~ScratchScope() { host::ReleaseScratch(mark_); }
  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;

 private:
  uintptr_t mark_;
};

}  // namespace tensorlane::inline core
