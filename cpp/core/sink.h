#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dims.h"
#include "core/dtype.h"
#include "core/source.h"
#include "core/status.h"

namespace tensorlane::inline core {

// A result tensor, the counterpart of a Source. It never overlaps an input.
//
// It may be the caller's `out`, so a driver writes every element, and writes none until validation has finished.
class Sink {
 public:
  explicit Sink(int result) : result_(result) {}

  // Must be called first. Fails if `shape` exceeds the limits. A host array is allocated only when it is written, so
  // opening alone reports a shape.
  Status Open(DType dtype, const Dims& shape);

  DType dtype() const { return dtype_; }
  size_t count() const { return count_; }

  // The address of an element, or null if the tensor is in a host array.
  void* GetDirectPointer(size_t offset = 0) const {
    return direct_pointer_ ? direct_pointer_ + offset * GetElementSize(dtype_) : nullptr;
  }

  // Scatters contiguous rows of `length` elements to offsets `stride` apart. Rows cost as in Source::Copy.
  void Write(size_t offset, size_t length, const void* source, size_t row_count = 1, size_t stride = 0) const;

  // Copies rows from an input of the same dtype, with no intermediate tile.
  void CopyFrom(size_t offset, const Source& input, size_t input_offset, size_t length, size_t row_count = 1,
                size_t stride = 0, size_t input_stride = 0) const;

  void Fill(size_t offset, size_t length, const void* element) const;

 private:
  int result_;
  DType dtype_ = DType::kFloat32;
  size_t count_ = 0;
  uint8_t* direct_pointer_ = nullptr;
};

}  // namespace tensorlane::inline core
