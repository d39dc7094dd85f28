// The services that the ops need from their host: JavaScript (cpp/wasm) or the native tests (cpp/testing).
//
// A request that the host cannot satisfy (out of memory, an `out` of the wrong length) does not return: the host aborts
// the call and releases its scratch. So nothing in an op may rely on a destructor, or keep state between calls.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dims.h"
#include "core/dtype.h"

namespace tensorlane::host {

// 64-byte aligned scratch, valid until it is released or the call ends.
void* Allocate(uint64_t bytes);
uintptr_t MarkScratch();
void ReleaseScratch(uintptr_t mark);

// Declares a result. Returns its memory if that is in this address space, else null.
void* OpenResult(int result, DType dtype, const Dims& shape, size_t stored_length);

// Offsets and lengths count stored elements. In the host's array, `row_count` rows of `length` elements are `stride`
// apart; in this address space they are contiguous.
void ReadInput(int input, size_t offset, size_t length, size_t row_count, size_t stride, void* destination);
void WriteResult(int result, size_t offset, size_t length, size_t row_count, size_t stride, const void* source);

// Copies array to array, each side with its own stride.
void CopyToResult(int result, size_t result_offset, size_t result_stride, int input, size_t input_offset,
                  size_t input_stride, size_t length, size_t row_count);
void FillResult(int result, size_t offset, size_t length, const void* element);

}  // namespace tensorlane::host
