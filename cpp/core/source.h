#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dims.h"
#include "core/dtype.h"

namespace tensorlane::inline core {

// An input tensor, in this address space (zero-copy) or in one of the host's arrays.
// Offsets and lengths count stored elements, so bytes for a packed dtype.
class Source {
 public:
  // `shape` is a Dims, or a span of its sizes.
  template <class Shape = Dims>
  Source(int input, DType dtype, const Shape& shape, const void* direct_pointer)
      : input_(input), dtype_(dtype), direct_pointer_(static_cast<const uint8_t*>(direct_pointer)), shape_(shape) {
    for (const auto size : shape) count_ *= static_cast<size_t>(size);
  }

  int input() const { return input_; }
  DType dtype() const { return dtype_; }
  const Dims& shape() const { return shape_; }
  size_t count() const { return count_; }

  // The address of an element, or null if the tensor is in a host array.
  const void* GetDirectPointer(size_t offset = 0) const {
    return direct_pointer_ ? direct_pointer_ + offset * GetElementSize(dtype_) : nullptr;
  }

  // The elements in place if the tensor is zero-copy, else copied into `tile`.
  const void* Read(size_t offset, size_t length, void* tile) const;

  // Gathers `row_count` rows of `length` elements that are `stride` apart. From a host array, each row costs as much as
  // copying about 2 kB, or 64 bytes per element if it is short, so read rows together with smaller gaps between them.
  void Copy(size_t offset, size_t length, void* destination, size_t row_count = 1, size_t stride = 0) const;

 private:
  int input_;
  DType dtype_;
  size_t count_ = 1;
  const uint8_t* direct_pointer_;
  Dims shape_;
};

}  // namespace tensorlane::inline core
