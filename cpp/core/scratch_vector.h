#pragma once

#include <cstddef>
#include <cstdint>

#include "core/copy.h"
#include "core/scratch.h"

namespace tensorlane::inline core {

// A growable array of trivially copyable values, in scratch. Growth moves them, and does not free the old allocation.
template <class T>
class ScratchVector {
 public:
  size_t size() const { return size_; }
  T* begin() const { return values_; }
  T* end() const { return values_ + size_; }
  T& operator[](size_t i) const { return values_[i]; }

  // New values are uninitialized.
  void resize(size_t size) {
    if (size > capacity_) Grow(2 * size + 32);
    size_ = size;
  }

  void reserve(size_t capacity) {
    if (capacity > capacity_) Grow(capacity);
  }

  T& append() {
    resize(size_ + 1);
    return values_[size_ - 1];
  }

 private:
  [[gnu::noinline]] void Grow(size_t capacity) {
    capacity_ = capacity;
    T* values = Allocate<T>(capacity_);
    if (size_ > 0) CopyRows(values, 0, values_, 0, size_ * sizeof(T), 1);
    values_ = values;
  }

  T* values_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace tensorlane::inline core
