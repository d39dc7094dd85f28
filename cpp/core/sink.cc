#include "core/sink.h"

#include <cassert>

#include "core/copy.h"
#include "core/host.h"
#include "core/validation.h"

namespace tensorlane::inline core {

Status Sink::Open(DType dtype, const Dims& shape) {
  TL_ASSIGN_OR_RETURN(count, CountWithinLimits(shape));
  dtype_ = dtype;
  count_ = count;
  direct_pointer_ = static_cast<uint8_t*>(host::OpenResult(result_, dtype, shape, GetStoredLength(dtype, count)));
  return {};
}

void Sink::Write(size_t offset, size_t length, const void* source, size_t row_count, size_t stride) const {
  if (stride == length || row_count == 0) {
    length *= row_count;
    row_count = 1;
  }
  if (length == 0) return;
  assert(offset + (row_count - 1) * stride + length <= count_);
  if (!direct_pointer_) return host::WriteResult(result_, offset, length, row_count, stride, source);
  const size_t element_bytes = GetElementSize(dtype_);
  CopyRows(GetDirectPointer(offset), stride * element_bytes, source, length * element_bytes, length * element_bytes,
           row_count);
}

void Sink::CopyFrom(size_t offset, const Source& input, size_t input_offset, size_t length, size_t row_count,
                    size_t stride, size_t input_stride) const {
  if (length == 0 || row_count == 0) return;
  assert(offset + (row_count - 1) * stride + length <= count_);
  if (!direct_pointer_) {
    return host::CopyToResult(result_, offset, stride, input.input(), input_offset, input_stride, length, row_count);
  }
  assert(input.dtype() == dtype_);
  if (!input.GetDirectPointer()) {
    for (size_t row = 0; row < row_count; ++row) {
      input.Copy(input_offset + row * input_stride, length, GetDirectPointer(offset + row * stride));
    }
    return;
  }
  const size_t element_bytes = GetElementSize(dtype_);
  CopyRows(GetDirectPointer(offset), stride * element_bytes, input.GetDirectPointer(input_offset),
           input_stride * element_bytes, length * element_bytes, row_count);
}

void Sink::Fill(size_t offset, size_t length, const void* element) const {
  if (length == 0) return;
  assert(offset + length <= count_);
  if (!direct_pointer_) return host::FillResult(result_, offset, length, element);
  FillElements(GetDirectPointer(offset), length, element, GetElementSize(dtype_));
}

}  // namespace tensorlane::inline core
