#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dims.h"

namespace tensorlane::inline fft {

// A bump allocator of 16-byte aligned arrays in a block of 32-bit words. Without a block, it only counts the words.
class TableLayout {
 public:
  explicit TableLayout(int32_t* block = nullptr) : block_(block) {}

  template <class T>
  T* AllocateArray(size_t count) {
    T* array = block_ ? reinterpret_cast<T*>(block_ + word_count_) : nullptr;
    word_count_ += RoundUp<size_t>(count * sizeof(T), 16) / sizeof(int32_t);
    return array;
  }

  size_t word_count() const { return word_count_; }

 private:
  int32_t* block_;
  size_t word_count_ = 0;
};

}  // namespace tensorlane::inline fft
