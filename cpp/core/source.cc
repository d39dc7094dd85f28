#include "core/source.h"

#include <cassert>

#include "core/copy.h"
#include "core/host.h"

namespace tensorlane::inline core {

const void* Source::Read(size_t offset, size_t length, void* tile) const {
  if (direct_pointer_) return GetDirectPointer(offset);
  Copy(offset, length, tile);
  return tile;
}

void Source::Copy(size_t offset, size_t length, void* destination, size_t row_count, size_t stride) const {
  if (stride == length || row_count == 0) {
    length *= row_count;
    row_count = 1;
  }
  if (length == 0) return;
  assert(offset + (row_count - 1) * stride + length <= count_);
  if (!direct_pointer_) return host::ReadInput(input_, offset, length, row_count, stride, destination);
  const size_t element_bytes = GetElementSize(dtype_);
  CopyRows(destination, length * element_bytes, GetDirectPointer(offset), stride * element_bytes,
           length * element_bytes, row_count);
}

}  // namespace tensorlane::inline core
