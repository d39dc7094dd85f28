// The memory through which JavaScript (js/runtime/call-frame.ts) and the C++ describe a call to each other.
//
// Small tensors are staged in it: JavaScript copies small inputs in before the call and small results out after it, so
// a small call never calls back into JavaScript.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dims.h"
#include "core/dtype.h"

namespace tensorlane::inline wasm {

// JavaScript accesses the first three members as one word.
struct Descriptor {
  // An array is a tensor or a list of integers.
  enum class Kind : uint8_t { kAbsent, kNumber, kArray };

  Kind kind;
  uint8_t dtype;
  uint16_t rank;
  void* direct_pointer;  // of a result, null unless it is staged
  union {
    double number;
    int32_t dims[Dims::kCapacity];
  };
  size_t stored_length;  // only for a result
};

constexpr int kMaxResults = 8;
constexpr size_t kMaxStagedBytes = 4096;

struct CallFrame {
  // Set once per memory.
  const Descriptor* operands;
  // The caller's `out`, the memory of result 0. The other two are set only if `out_dtype` is not negative.
  int32_t out_dtype;
  size_t out_length;
  void* out_pointer;  // null for a JavaScript-heap array
  int32_t operand_count;
  uintptr_t scratch_top;
  int32_t result_count;
  // Only the C++ writes this. A memory never shrinks, so it holds across calls.
  uintptr_t scratch_limit;
  Descriptor results[kMaxResults];
};

// In slot 0 of cmake/wasm.cmake, which every module on a memory shares.
constexpr uintptr_t kCallFrameAddress = 64;
constexpr uintptr_t kStagedResultsAddress = 16384;
static_assert(kCallFrameAddress + sizeof(CallFrame) <= 1024, "struct arguments start at 1024");

inline CallFrame& GetCallFrame() { return *reinterpret_cast<CallFrame*>(kCallFrameAddress); }

}  // namespace tensorlane::inline wasm
