// The host of core/host.h, in WebAssembly.
#include "core/host.h"

#include <utility>

#include "core/scratch.h"
#include "wasm/call_frame.h"
#include "wasm/imports.h"

namespace tensorlane::host {

void* Allocate(uint64_t bytes) {
  constexpr uint64_t kAlignment = 64;
  CallFrame& frame = GetCallFrame();
  const uintptr_t start = frame.scratch_top;
  const uint64_t end = start + RoundUp(bytes, kAlignment);
  if (end + kOverreadBytes > frame.scratch_limit) {
    frame.scratch_limit = HostReserve(static_cast<double>(end + kOverreadBytes));
  }
  frame.scratch_top = end;
  return reinterpret_cast<void*>(start);
}

uintptr_t MarkScratch() { return GetCallFrame().scratch_top; }

void ReleaseScratch(uintptr_t mark) { GetCallFrame().scratch_top = mark; }

void* OpenResult(int result, DType dtype, const Dims& shape, size_t stored_length) {
  if (result >= kMaxResults) __builtin_trap();
  CallFrame& frame = GetCallFrame();
  while (frame.result_count <= result) frame.results[frame.result_count++].kind = Descriptor::Kind::kAbsent;
  Descriptor& descriptor = frame.results[result];
  descriptor.kind = Descriptor::Kind::kArray;
  descriptor.dtype = static_cast<uint8_t>(dtype);
  descriptor.rank = static_cast<uint16_t>(shape.size());
  descriptor.direct_pointer = nullptr;
  descriptor.stored_length = stored_length;
  for (int axis = 0; axis < shape.size(); ++axis) descriptor.dims[axis] = static_cast<int32_t>(shape[axis]);
  if (result == 0 && frame.out_dtype >= 0) {
    if (frame.out_dtype != std::to_underlying(dtype) || frame.out_length != stored_length) HostValidateOut();
    if (frame.out_pointer) return frame.out_pointer;
  }
  if (uint64_t{stored_length} * GetElementSize(dtype) <= kMaxStagedBytes) {
    descriptor.direct_pointer = reinterpret_cast<void*>(kStagedResultsAddress + result * kMaxStagedBytes);
  }
  return descriptor.direct_pointer;
}

void ReadInput(int input, size_t offset, size_t length, size_t row_count, size_t stride, void* destination) {
  HostRead(input, offset, length, row_count, stride, destination);
}

void WriteResult(int result, size_t offset, size_t length, size_t row_count, size_t stride, const void* source) {
  HostWrite(result, offset, length, row_count, stride, source);
}

void CopyToResult(int result, size_t result_offset, size_t result_stride, int input, size_t input_offset,
                  size_t input_stride, size_t length, size_t row_count) {
  HostCopy(result, result_offset, result_stride, input, input_offset, input_stride, length, row_count);
}

void FillResult(int result, size_t offset, size_t length, const void* element) {
  HostFill(result, offset, length, element);
}

}  // namespace tensorlane::host
