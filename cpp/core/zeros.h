#pragma once

#include <cstddef>
#include <cstdint>

#include "core/copy.h"
#include "core/scratch.h"

namespace tensorlane::inline core {

// Scratch whose bytes are all 0.
template <class T>
T* AllocateZeros(size_t count) {
  void* zeros = Allocate<uint8_t>(uint64_t{count} * sizeof(T));
  const uint8_t zero = 0;
  FillElements(zeros, count * sizeof(T), &zero, 1);
  return static_cast<T*>(zeros);
}

}  // namespace tensorlane::inline core
