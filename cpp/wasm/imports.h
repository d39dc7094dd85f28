// The methods of `Host` in js/runtime/host.ts, which every module imports.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::inline wasm {

#define TL_IMPORT(name) [[clang::import_module("host"), clang::import_name(name)]]

TL_IMPORT("reserve") uintptr_t HostReserve(double end);
// Throws unless `out` can hold result 0.
TL_IMPORT("validateOut") void HostValidateOut();
TL_IMPORT("read")
void HostRead(int input, size_t offset, size_t length, size_t row_count, size_t stride, void* destination);
TL_IMPORT("write")
void HostWrite(int result, size_t offset, size_t length, size_t row_count, size_t stride, const void* source);
TL_IMPORT("copy")
void HostCopy(int result, size_t result_offset, size_t result_stride, int input, size_t input_offset,
              size_t input_stride, size_t length, size_t row_count);
TL_IMPORT("fill") void HostFill(int result, size_t offset, size_t length, const void* element);

}  // namespace tensorlane::inline wasm
